import slopes;
import shapes;
#include "settings.slangh"
float step(Ray ray) { return fwd_diff(wave)(diffPair(ray.at(SCALE).x, 1.0)).d + slope(gain()); }
void descend(inout DifferentialPair<Hit> hit) { bwd_diff(energy)(hit, 1.0); }
static Stack<Hit.Differential, Twice> history;
