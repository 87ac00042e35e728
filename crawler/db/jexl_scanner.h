#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace nuthatch {

// Reads the tokens of a JEXL expression, for the parsers of tests on a datum and of formulas for a host.
class JexlScanner {
 public:
  // `name` is the flag or property that gave `text`. Both must outlive this. Fails if the text is longer than
  // `max_bytes`, which bounds a parser's recursion.
  JexlScanner(std::string_view text, std::string_view name, size_t max_bytes);

  // Throws an Error that names the expression and the place in it.
  [[noreturn]] void Fail(std::string_view cause) const;

  // Passes over white space, and then over the token if it is next. A word must be whole.
  bool Take(std::string_view token);
  void Expect(std::string_view token);
  void ExpectEnd();

  std::string_view Rest() const { return rest_; }
  void Advance(size_t bytes) { rest_.remove_prefix(bytes); }

  // The name that Rest() starts with, if any.
  std::string PeekName() const;

  double Number();

  // The text between single or double quotes. A backslash escapes the quote or itself.
  std::string Quoted();

 private:
  std::string_view text_;
  std::string_view rest_;
  std::string_view name_;
};

}  // namespace nuthatch
