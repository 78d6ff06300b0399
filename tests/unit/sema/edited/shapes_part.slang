implementing shapes;
float helper(float x);
float helper(float x) { return all((Colour)-x == 0) ? blend(x) : blend(Count); }
public struct Plane { public Stack<Ray, Limit> rays; public Mode mode; }
public float apply(Plane plane) { let twice = (float x) => x * Twice; return twice(second); }
