#include "io/config/yaml_loader.h"

#include <algorithm>
#include <map>
#include <sstream>

#include <yaml-cpp/eventhandler.h>

namespace tussock::io {
namespace {

/// Replaces each CR that no LF follows. YAML treats it as a line break, but yaml-cpp does not, and would read the rest
/// of the file as part of a comment.
void replace_bare_carriage_returns(std::string& text) {
  for (std::size_t position = 0; (position = text.find('\r', position)) != std::string::npos; ++position) {
    const std::size_t next = text.find_first_not_of('\0', position + 1);  // In UTF-16, a zero byte follows the CR.
    if (next == std::string::npos || text[next] != '\n') text[position] = '\n';
  }
}

/// Splits `text` into lines without their comments. For UTF-16 text, only ASCII characters are preserved.
std::vector<std::string> split_lines_without_comments(std::string text) {
  std::erase_if(text, [](char byte) { return byte == '\0' || byte == '\r'; });
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line.substr(0, line.find('#')));
  return lines;
}

void check_whitespace(const std::vector<std::string>& lines) {
  YAML::Mark mark;
  for (const std::string& line : lines) {
    const std::size_t start = line.find_first_not_of(" \t");
    if (start != std::string::npos && line.find('\t') < start) {
      throw YAML::Exception(mark, "this line is indented with a tab; YAML requires spaces");
    }
    if (line.find("\xC2\xA0") != std::string::npos) {
      throw YAML::Exception(mark, "this line contains a no-break space (U+00A0); YAML requires ASCII spaces");
    }
    ++mark.line;
  }
}

/// Checks the nesting depth and the node count after alias expansion, before any node is allocated.
class YamlLimitChecker : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    // At an unexpected comma, yaml-cpp would produce empty documents indefinitely.
    if (mark.pos == document_start_) throw YAML::ParserException(mark, "unexpected character at the start of a value");
    document_start_ = mark.pos;
    anchor_node_counts_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { OnScalar(mark, "", anchor, ""); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& /*value*/) override {
    count_nodes(mark, 1);
    anchor_node_counts_[anchor] = 1;
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchor_node_counts_.find(anchor);
    if (found == anchor_node_counts_.end()) {
      throw YAML::Exception(mark, "recursive alias: it is inside the node that it refers to");
    }
    count_nodes(mark, found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    if (open_collections_.size() == kMaxNestingDepth) {
      throw YAML::Exception(mark, "nesting depth exceeds " + std::to_string(kMaxNestingDepth));
    }
    open_collections_.push_back({anchor, node_count_});
    count_nodes(mark, 1);
  }
  void OnSequenceEnd() override {
    anchor_node_counts_[open_collections_.back().anchor] = node_count_ - open_collections_.back().preceding_node_count;
    open_collections_.pop_back();
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    OnSequenceStart(mark, tag, anchor, style);
  }
  void OnMapEnd() override { OnSequenceEnd(); }

 private:
  static constexpr std::size_t kMaxNestingDepth = 32;
  static constexpr std::size_t kMaxNodeCount = 250'000;

  struct Collection {
    YAML::anchor_t anchor;
    std::size_t preceding_node_count;
  };

  void count_nodes(const YAML::Mark& mark, std::size_t node_count) {
    node_count_ += node_count;
    if (node_count_ <= kMaxNodeCount) return;
    throw YAML::Exception(mark, "node count exceeds " + std::to_string(kMaxNodeCount) + " after alias expansion");
  }

  int document_start_ = -1;
  std::size_t node_count_ = 0;
  std::vector<Collection> open_collections_;
  std::map<YAML::anchor_t, std::size_t> anchor_node_counts_;
};

void check_size_limits(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (YamlLimitChecker checker; parser.HandleNextDocument(checker);) {
  }
}

}  // namespace

std::vector<YAML::Node> load_yaml(std::string text) {
  constexpr std::size_t kMaxQuotedLength = 60;
  replace_bare_carriage_returns(text);
  const std::vector<std::string> lines = split_lines_without_comments(text);
  check_whitespace(lines);
  // No remaining tab indents a key, but yaml-cpp rejects tabs in blank lines.
  std::ranges::replace(text, '\t', ' ');
  try {
    check_size_limits(text);
    return YAML::LoadAll(text);
  } catch (const YAML::ParserException& error) {
    const auto line = static_cast<std::size_t>(error.mark.line);
    const std::string location =
        line < lines.size() ? "'" + lines[line].substr(0, kMaxQuotedLength) + "'" : "the end of the file";
    throw YAML::Exception(error.mark, "not valid YAML at " + location + ": " + error.msg);
  }
}

}  // namespace tussock::io
