// The job of material.job.json from C++, with a host task that prints the loss as it falls.
//
//   c++ -std=c++20 host.cpp -IPREFIX/include -LPREFIX/lib -Wl,-rpath,PREFIX/lib -lpatois-tasks
//   ./a.out material.slang
#include <patois/tasks.h>

#include <iostream>
#include <numeric>

using namespace patois::tasks;

int main(int argc, char** argv) try {
  Graph graph({.source = argc > 1 ? argv[1] : "material.slang", .device = argc > 2 ? argv[2] : "cpu"});
  const Data truth = graph.data("truth", "float", "[0.8, 0.3, 0.1, 0.35, 0.6]");
  const Data measurements = graph.shaped("measurements", "Measurement", {512});
  const Data found = graph.like("found", truth, "0.5");
  const Data mean = graph.like("mean", truth, "0");
  const Data variance = graph.like("variance", truth, "0");
  const Data gradients = graph.shaped("gradients", "float", {512, 5});
  const Data errors = graph.shaped("errors", "float", {512});
  const Data round = graph.shaped("round", "uint", {});

  double rounds = 0;
  graph.launch("measure", measurements, {{"numbers", truth}, {"measurements", measurements}});
  graph.repeat(4, [&] {
    graph.repeat(50, [&] {
      graph.host("count", {}, {round}, [&] { graph.write(round, std::vector{++rounds}); });
      graph.launch("compare", measurements,
                   {{"numbers", found}, {"measurements", measurements}, {"gradients", gradients}, {"errors", errors}});
      graph.launch("adam", found,
                   {{"gradients", gradients},
                    {"round", round},
                    {"parameters", found},
                    {"mean", mean},
                    {"variance", variance},
                    {"rate", 0.01}});
    });
    graph.host("report", {errors}, {}, [&] {
      const std::vector<double> each = graph.read(errors);
      std::cout << "round " << rounds << ": loss " << std::reduce(each.begin(), each.end()) / 512 << '\n';
    });
  });
  graph.run({.backend = Backend::Graph});
  std::cout << "roughness " << graph.read(found)[3] << '\n';
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
