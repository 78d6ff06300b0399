// kernels/pendulum.slang, with its gradient written by hand.
#include "common.isph"

#define STEPS 256

export void gradients(uniform float output[], uniform int first, uniform int end) {
  foreach (thread = first ... end) {
    const float coupling = 1.0f + noise(thread, 2);
    const uniform float damping = 0.2f;
    float x = noise(thread, 0), y = noise(thread, 1), u = 0, v = 0;
    float xs[STEPS], ys[STEPS], us[STEPS], vs[STEPS];
    for (uniform int step = 0; step < STEPS; step++) {
      xs[step] = x, ys[step] = y, us[step] = u, vs[step] = v;
      const float pull = coupling * (y - x);
      u += 0.01f * (pull - 9.81f * sin(x) - damping * u);
      v += 0.01f * (-pull - 9.81f * sin(y) - damping * v);
      x += 0.01f * u;
      y += 0.01f * v;
    }

    float dx = 2 * x, dy = 2 * y, du = 0.2f * u, dv = 0.2f * v, dCoupling = 0, dDamping = 0;
    for (uniform int step = STEPS - 1; step >= 0; step--) {
      du += 0.01f * dx;
      dv += 0.01f * dy;
      const float a = 0.01f * du, b = 0.01f * dv;
      dCoupling += (a - b) * (ys[step] - xs[step]);
      dDamping -= a * us[step] + b * vs[step];
      dx += coupling * (b - a) - 9.81f * cos(xs[step]) * a;
      dy += coupling * (a - b) - 9.81f * cos(ys[step]) * b;
      du -= damping * a;
      dv -= damping * b;
    }
    output[thread] = dx + 2 * dy + 3 * dCoupling + 4 * dDamping;
  }
}
