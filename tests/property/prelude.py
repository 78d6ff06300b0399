"""What the random programs are built from, and the kernel that differentiates them."""

import re

THREADS = 19

# Paragraphs, each included when a name that it declares is used. Every custom rule is the true derivative, so finite
# differences check it like everything else.
DECLARATIONS = """
typealias Pair = DifferentialPair<double>;

struct Body : IDifferentiable {
    double mass; no_diff double scale; double2 speed; double history[3];
    [Differentiable] double energy(double t) { return sin(mass * t) + scale * dot(speed, speed) * 0.25; }
    [Differentiable] [mutating] void push(double t, int slot) { history[slot] = mass; mass = sin(mass + t); }
    property pace : double {
        [Differentiable] get { return speed.x - speed.y; }
        [Differentiable] set { speed = double2(newValue, cos(speed.x)); }
    }
    __subscript(int i) -> double {
        [Differentiable] get { return i == 0 ? mass : history[i - 1]; }
        [Differentiable] set { if (i == 0) mass = newValue; else history[i - 1] = sin(newValue * mass); }
    }
}

interface IShape : IDifferentiable {
    associatedtype Part : IPart;
    [Differentiable] double area(double t);
    [Differentiable] [mutating] void grow(double t);
    [Differentiable] Part part(double t);
}
interface IPart : IDifferentiable { [Differentiable] double size(); }
struct Edge : IPart { double along; [Differentiable] double size() { return sin(along); } }
struct Face : IPart { double2 ends; int sides; [Differentiable] double size() { return cos(ends.x * sides) * ends.y; } }
struct Disc : IShape {
    double radius;
    typealias Part = Edge;
    [Differentiable] double area(double t) { return sin(radius * t); }
    [Differentiable] [mutating] void grow(double t) { radius = cos(radius - t); }
    [Differentiable] Edge part(double t) { return Edge(radius + t); }
}
struct Box : IShape {
    double2 sides;
    typealias Part = Face;
    [Differentiable] double area(double t) { return cos(sides.x + t) * sides.y; }
    [Differentiable] [mutating] void grow(double t) { for (int i = 0; i < 2; i++) sides[i] = sin(sides[1 - i] + t); }
    [Differentiable] Face part(double t) { return Face(sides.yx * cos(t), 2); }
}
[Differentiable] IShape shapeOf(double a, double b, int k) { if (k == 0) return Disc(a); return Box(double2(a, b)); }

[Differentiable] double grownArea<S : IShape>(S shape, double t) { shape.grow(t); return shape.part(t).size(); }

[Differentiable] T either<T : IDifferentiable>(T a, T b, int k) { if (k == 0) return a; return b; }

[Differentiable] Optional<double> maybe(double a, int k) { if (k == 0) return none; return a; }
[Differentiable] double orElse(Optional<double> a, double b) { return a.hasValue ? a.value : b; }

[Differentiable] void exchange(inout double a, inout double b) { let old = a; a = sin(b); b = old; }

[Differentiable] void fork(double a, out double first, out double second) { first = sin(a); second = first * cos(a); }

[Differentiable] Tuple<double, double2> bundle(double a, double b) { return makeTuple(sin(a * b), double2(b, cos(a))); }

[Differentiable] double horner<int N>(double terms[N], double t) {
    double sum = 0.0;
    for (int i = N - 1; i >= 0; i--) sum = sum * 0.5 * sin(t) + terms[i];
    return sum;
}

struct Spring : IDifferentiable {
    double rest; double2 ends[2];
    [Differentiable] __init(double a, double b) { rest = sin(a); ends[0] = double2(a, b); ends[1] = cos(ends[0].yx * rest); }
}
[Differentiable] Spring operator+(Spring a, Spring b) { a.ends[1] += 0.5 * b.ends[0]; a.rest *= b.rest; return a; }

[Differentiable] double checked(double a) throws int { if (a > 0.4127) throw 3; return sin(a + a); }
[Differentiable] double caught(double a, double b) { do { b *= try checked(a); } catch (error : int) { b = cos(b * error); } return b; }

[ForwardDerivative(ruledForward)] [BackwardDerivative(ruledBackward)]
double ruled(double a, double b) { return a * sin(b); }
[Differentiable] Pair ruledForward(Pair a, Pair b) {
    return diffPair(ruled(a.p, b.p), a.d * sin(b.p) + a.p * cos(b.p) * b.d);
}
void ruledBackward(inout Pair a, inout Pair b, double d) {
    a = diffPair(a.p, d * sin(b.p)); b = diffPair(b.p, d * a.p * cos(b.p));
}

[Differentiable] [ForwardDerivative(wavyForward)] double wavy(double a) { return cos(a + a); }
[Differentiable] Pair wavyForward(Pair a) { return diffPair(wavy(a.p), -2.0 * sin(a.p + a.p) * a.d); }

[PrimalSubstitute(plainHalf)] double fastHalf(double a) { return 0.5 * sin(a); }
[Differentiable] double plainHalf(double a) { return sin(0.5 * a) * cos(0.5 * a); }

// Running any of these again, in the reverse sweep, would give another result.
static int ticks;
double tick() { ticks++; return double(ticks % 7) * 0.125; }
double peek() { return double(ticks % 5) * 0.25; }
void restart() { ticks = 0; scratch[thread] = 1; }
int shuffle() { scratch[thread] = (scratch[thread] * 5 + 3) % 16; return scratch[thread]; }

// A parameter in memory. Its derivatives go through the rules alone.
static double weight, weightTangent, weightGradient;
[ForwardDerivative(readWeightForward)] [BackwardDerivative(readWeightBackward)]
double readWeight(int k) { return weight * (k + 1); }
[Differentiable] Pair readWeightForward(int k) { return diffPair(readWeight(k), weightTangent * (k + 1)); }
void readWeightBackward(int k, double d) { weightGradient += d * (k + 1); }
"""

KERNEL = """
[Differentiable] double loss(double4 p, int k) {
    Body s = Body(p.z, 0.5, p.xw, { p.y, p.z, 0.25 });
    double a[4] = { p.w, p.x, 0.5, p.y };
    double3 o;
    let r = %(last)s(p.x, p.yzw, s, a, o, k);
    return r + sin(s.mass) + s.speed.y + s.history[1] + a[0] - a[3] + dot(o, double3(0.5, -0.25, 1.0));
}
[Differentiable] double slope(double4 p, no_diff double4 along, int k) { return fwd_diff(loss)(diffPair(p, along), k).d; }

//TEST_INPUT:ubuffer(data=[%(inputs)s], stride=4):name=inputs
StructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=%(threads)d, stride=4):name=scratch
RWStructuredBuffer<int> scratch;
//TEST_INPUT:ubuffer(count=%(threads)d, stride=96):out,name=results
RWStructuredBuffer<double> results;
static uint thread;

// For each order: reverse mode, forward mode, and the order below at four points beside `p`.
[shader("compute")] [numthreads(%(threads)d, 1, 1)]
void computeMain(uint id : SV_DispatchThreadID) {
    thread = id;
    let p = double4(inputs[id %% 8], inputs[(id + 1) %% 8], inputs[(id + 2) %% 8], inputs[(id + 3) %% 8]) * (1.0 - 0.013L * id);
    let along = double4(inputs[4], inputs[5], inputs[6], inputs[7]);
    let k = (int(inputs[8]) + id) %% 6;
    weight = 0.25;
    weightTangent = 0.75;
    var pair = diffPair(p);
    restart();
    bwd_diff(loss)(pair, k, 1.0);
    results[12 * id] = dot(pair.d, along) + weightGradient * weightTangent;
#if SECOND_ORDER
    weightGradient = 0.0;
    restart();
    bwd_diff(slope)(pair, along, k, 1.0);
    results[12 * id + 6] = dot(pair.d, along) + weightGradient * weightTangent;
    restart();
    results[12 * id + 7] = fwd_diff(slope)(diffPair(p, along), along, k).d;
#endif
    for (int i = 0; i < 5; i++) {
        double h = i == 0 ? 0.0 : (i < 3 ? 1e-6L : 1e-7L) * (i %% 2 * 2 - 1);
        weight = 0.25 + h * weightTangent;
        restart();
        let tangent = slope(p + h * along, along, k);
        results[12 * id + (i == 0 ? 1 : 7 + i)] = tangent;
        restart();
        if (i > 0)
            results[12 * id + 1 + i] = loss(p + h * along, k);
    }
}
"""

DECLARED = re.compile(r"(?:struct|interface|typealias) (\w+)|^(?:\[.*?\] )*[\w<>, ]+ (\w+)(?:<[^(]*>)?\(", re.MULTILINE)
PARAGRAPHS = [(text, {a or b for a, b in DECLARED.findall(text)}) for text in DECLARATIONS.strip().split("\n\n")]


def declarations_for(code):
    """The paragraphs that the code needs, and the kernel's weight."""
    chosen = []
    words = set(re.findall(r"\w+", code)) | {"readWeight"}
    for text, names in reversed(PARAGRAPHS):
        if names & words:
            chosen.insert(0, text)
            words |= set(re.findall(r"\w+", text))
    return "\n".join(chosen) + "\n"
