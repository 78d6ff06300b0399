// The installed library, through its header alone.
#include "runtime/tasks/tasks.h"

#include <gmock/gmock.h>

namespace patois::tasks {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Tasks : public testing::Test {
protected:
  void scaleBy(double factor) { graph.launch("scale", x, {{"values", x}, {"by", factor}}); }

  /// `PATOIS_TEST_DEVICE` names another.
  const char* device = std::getenv("PATOIS_TEST_DEVICE");
  Graph graph{{.source = "tests/unit/tasks/kernels.slang", .device = device ? device : "cpu"}};
  Data x = graph.data("x", "float3", std::vector<double>{1, 2, 3, 4, 5, 6});
};

TEST_F(Tasks, HostTasksReadAndWriteBetweenLaunches) {
  graph.repeat(2, [&] {
    scaleBy(2);
    graph.host("shift", {}, {x}, [&] {
      std::vector<double> values = graph.read(x);
      values[5] += 1;
      graph.write(x, values);
    });
  });
  scaleBy(10);
  graph.run({.backend = Backend::Graph});
  EXPECT_THAT(graph.read(x), ElementsAre(40, 80, 120, 160, 200, 270));
}

TEST_F(Tasks, ALoopCountsSkipsAndStops) {
  const Data kept = graph.like("kept", x);
  graph.repeat(100, [&] {
    const Data step = graph.index("step");
    graph.every(3, [&] { scaleBy(2); });
    graph.stopIf("enough", {step}, [this, step] { return graph.read(step)[0] == 4; });
  });
  graph.copy(x, kept);
  graph.clear(x);

  graph.run();
  EXPECT_THAT(graph.read(kept), ElementsAre(4, 8, 12, 16, 20, 24));
  EXPECT_THAT(graph.read(x), testing::Each(0));
}

TEST_F(Tasks, RunsAgainOnNewData) {
  scaleBy(2);
  graph.run();
  graph.write(x, std::vector<double>{0, 0, 1, 0, 0, -1});
  graph.run({.backend = Backend::Graph});
  graph.run({.backend = Backend::Graph});
  EXPECT_THAT(graph.read(x), ElementsAre(0, 0, 4, 0, 0, -4));
  EXPECT_THAT([&] { scaleBy(2); }, ThrowsMessage<Error>(HasSubstr("takes no more tasks")));
}

TEST_F(Tasks, AHostTaskMustDeclareItsData) {
  graph.host("sly", {x}, {}, [&] { graph.write(x, graph.read(x)); });
  EXPECT_THAT([&] { graph.run(); }, ThrowsMessage<Error>(HasSubstr("'sly' writes 'x', and does not say so")));
}

TEST_F(Tasks, ProgressCancels) {
  graph.repeat(1'000'000'000, [&] { scaleBy(1); });
  const auto untilBegun = [](double share) { return share == 0; };
  EXPECT_THAT([&] { graph.run({.progress = untilBegun}); }, ThrowsMessage<Error>(HasSubstr("cancelled")));
}

TEST_F(Tasks, FaultsHaveTheirLine) {
  graph.launch("stray", 1, {{"values", x}, {"at", 7.0}});
  graph.run();
  EXPECT_EQ(graph.log(), "at 7\n");
  EXPECT_THAT(graph.warnings(), HasSubstr("kernels.slang:13: index 7"));
}

TEST(Graph, NamesWhatItCannotOpen) {
  EXPECT_THAT([] { Graph({.source = "absent.slang"}); }, ThrowsMessage<Error>(HasSubstr("absent.slang")));
  EXPECT_THAT([] { Graph({.device = "abacus"}); }, ThrowsMessage<Error>(HasSubstr("no device 'abacus'")));
}

} // namespace
} // namespace patois::tasks
