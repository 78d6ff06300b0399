#pragma once

#include <string>
#include <system_error>

namespace patois {

/// A failure of a file that the system has no code for. It must outlive its codes.
class ErrorText final : public std::error_category {
public:
  constexpr explicit ErrorText(const char* text) noexcept : text(text) {}

  std::error_code code() const { return {1, *this}; }
  const char* name() const noexcept override { return "patois"; }
  std::string message(int /*code*/) const override { return text; }

private:
  const char* text;
};

} // namespace patois
