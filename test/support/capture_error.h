#pragma once

#include <string>

#include "tussock/error.h"

namespace tussock::test {

/// Returns the message of the `Error` that `action` throws, or "no error".
template <class Action>
std::string capture_error(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace tussock::test
