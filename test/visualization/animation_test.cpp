#include "visualization/animation.h"

#include "support/capture_error.h"
#include "support/temporary_directory.h"
#include "visualization/read_gif.h"

namespace tussock::test {
namespace {

using testing::IsSubstring;

using AnimationFile = TemporaryDirectoryTest;

TEST_F(AnimationFile, ContainsItsFramesAndIsCommittedOnlyByFinish) {
  const visualization::Canvas empty_frame(5, 3);
  visualization::Canvas filled_frame = empty_frame;
  filled_frame.fill({1, 1, 2, 1}, visualization::kTextColor);
  visualization::Animation("abandoned.gif").add_frame(empty_frame);
  visualization::Animation animation("a.gif");
  animation.add_frame(empty_frame);
  animation.add_frame(filled_frame);
  EXPECT_PRED_FORMAT2(IsSubstring, "must have the same size", capture_error([&] { animation.add_frame({2, 2}); }));
  EXPECT_FALSE(fs::exists("a.gif"));
  animation.finish();
  EXPECT_EQ(list_file_names("."), std::set<std::string>{"a.gif"});
  EXPECT_EQ(read_gif_frames("a.gif"), (std::vector{empty_frame.pixels(), filled_frame.pixels()}));
}

}  // namespace
}  // namespace tussock::test
