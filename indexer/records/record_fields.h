#pragma once

#include "indexer/document.h"
#include "indexer/records/json_record.h"

// How a user's record becomes a document. Each function throws a DecodeError for a record that cannot.

namespace nuthatch::indexer {

inline constexpr size_t kMaxFields = 1000;

// The name under which a key is indexed: a standard field's in any letter case, and no leading underscore.
std::string FieldNameOf(std::string_view key);

// Gives the values their fields' names, drops blank ones and puts the id first. Returns true if the record
// asks for its id to be deleted.
bool TidyRecord(JsonRecord& record);

// Notes in `guessed` a kind for each field of a tidy record that `known` lacks. Does not throw.
void GuessKinds(const JsonRecord& record, const shard::Schema& known, shard::Schema& guessed);

// Notes one guess. A field whose values disagree is text.
void AddGuess(std::string_view field, shard::FieldKind kind, shard::Schema& guessed);

Document DocumentOf(JsonRecord tidy_record, const shard::Schema& schema);

}  // namespace nuthatch::indexer
