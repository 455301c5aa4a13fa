#include "tussock/adapters/eigen.h"

#include "adapters/adapter_helpers.h"

namespace tussock::test {
namespace {

Eigen::Matrix4Xf make_point_columns() {
  Eigen::Matrix4Xf columns(4, get_adapter_scan().points.size());
  Eigen::Index i = 0;
  for (const sim::Point& point : get_adapter_scan().points)
    columns.col(i++) << point.x, point.y, point.z, point.intensity;
  return columns;
}

TEST(EigenAdapter, ViewsInterleavedValuesWithoutCopy) {
  const Eigen::Matrix4Xf columns = make_point_columns();
  const auto xyz = columns.topRows<3>();
  const Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor> rows = xyz.transpose().cast<double>();
  CloudBuffer buffer;
  for (const CloudView& view :
       {cloud_view_of_columns(columns, buffer), cloud_view_of_columns(xyz, buffer), cloud_view_of_rows(rows, buffer)}) {
    EXPECT_TRUE(has_reference_labels(view));
  }
  EXPECT_TRUE(buffer.empty());
  EXPECT_EQ(cloud_view_of_columns(columns, buffer).intensity.offset_bytes, 12U);
  EXPECT_EQ(cloud_view_of_columns(xyz, buffer).intensity.type, FieldType::kAbsent);
}

TEST(EigenAdapter, InterleavesPlanarLayoutIntoReusedBuffer) {
  const Eigen::MatrixXd points = make_point_columns().transpose().cast<double>();
  Pipeline pipeline(make_cpu_config());

  tussock::CloudBuffer buffer;  // Keep it from frame to frame.
  const tussock::Result& result = pipeline.process({tussock::cloud_view_of_rows(points, buffer)});

  EXPECT_EQ(std::vector<Label>(result.label.begin(), result.label.end()),
            compute_labels(get_adapter_scan().view(sim::RingField::kAbsent)));
  const void* const memory = buffer.data();
  const Eigen::Array<float, 3, Eigen::Dynamic, Eigen::RowMajor> row_major_points = make_point_columns().topRows<3>();
  const CloudView view = cloud_view_of_columns(row_major_points, buffer);
  EXPECT_EQ(view.data, memory);
  EXPECT_TRUE(has_reference_labels(view));
}

TEST(EigenAdapter, CopiesBlockExactly) {
  Eigen::MatrixXf table(3, 5);
  table << 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 0, 5, 6, 7, 8;
  const auto block = table.bottomRightCorner(2, 4);
  CloudBuffer buffer;
  const CloudView view = cloud_view_of_rows(block, buffer);
  const auto* values = static_cast<const float*>(view.data);
  EXPECT_THAT(std::vector<float>(values, values + 4 * view.size), testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(EigenAdapter, ViewsVectorsOfPoints) {
  std::vector<Eigen::Vector3d> points;
  for (const sim::Point& point : get_adapter_scan().points) points.emplace_back(point.x, point.y, point.z);
  EXPECT_EQ(cloud_view(points).data, points.data());
  EXPECT_TRUE(has_reference_labels(cloud_view(points)));
}

TEST(EigenAdapter, AcceptsEmptyMatrixAndRejectsWrongShapeOrTemporary) {
  const Eigen::MatrixXf empty;
  const Eigen::MatrixXf columns = Eigen::MatrixXf::Zero(3, 100);
  CloudBuffer buffer;
  EXPECT_EQ(cloud_view_of_rows(empty, buffer).size, 0U);
  EXPECT_THAT(capture_error([&] { cloud_view_of_rows(columns, buffer); }), HasSubstr("3 points has 100 values"));
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view_of_rows, Eigen::MatrixXf, CloudBuffer&));
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view_of_columns, Eigen::Block<Eigen::MatrixXf>, CloudBuffer&));
  EXPECT_TRUE(REJECTS_TEMPORARY(cloud_view, std::vector<Eigen::Vector3f>));
}

}  // namespace
}  // namespace tussock::test
