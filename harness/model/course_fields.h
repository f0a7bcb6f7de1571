#pragma once

// Like fields.h, for the types of course.h.

#include "model/course.h"

namespace warpgrade::model {

template <class Io>
void fields(Io& io, ManualItem& item) {
  io("name", item.name);
  io("about", item.about);
  io("points", item.points);
}

template <class Io>
void fields(Io& io, Deadline& deadline) {
  io("due", deadline.due);
  io("zone", deadline.zone);
  io("grace_seconds", deadline.grace_seconds);
  io("per_day", deadline.per_day);
  io("most", deadline.most);
}

template <class Io>
void fields(Io& io, Person& person) {
  io("name", person.name);
  io("email", person.email);
  io("number", person.number);
}

template <class Io>
void fields(Io& io, Document& document) {
  io("name", document.name);
  io("link", document.link);
}

template <class Io>
void fields(Io& io, HandIn& hand_in) {
  io("platform", hand_in.platform);
  io("attachment", hand_in.attachment);
  io("group", hand_in.group);
  io("time", hand_in.time);
  io("time_from", hand_in.time_from);
  io("extended_to", hand_in.extended_to);
  io("marked_late", hand_in.marked_late);
  io("documents", hand_in.documents);
  io("gradebook", hand_in.gradebook);
  io("members", hand_in.members);
  io("may_be_in_group", hand_in.may_be_in_group);
}

template <class Io>
void fields(Io& io, Adjustment& row) {
  io("student", row.student);
  io("item", row.item);
  io("value", row.value);
  io("comment", row.comment);
  io("line", row.line);
  io("id", row.id);
  io("target", row.target);
}

template <class Io>
void fields(Io& io, Change& change) {
  io("item", change.item);
  io("from", change.from);
  io("to", change.to);
  io("reason", change.reason);
}

template <class Io>
void fields(Io& io, Lateness& lateness) {
  io("due", lateness.due);
  io("handed_in", lateness.handed_in);
  io("days", lateness.days);
  io("penalty", lateness.penalty);
}

template <class Io>
void fields(Io& io, Move& move) {
  io("regrade", move.regrade);
  io("id", move.id);
  io("from", move.from);
  io("to", move.to);
  io("why", move.why);
}

template <class Io>
void fields(Io& io, Passage& passage) {
  io("source", passage.source);
  io("first", passage.first);
  io("last", passage.last);
}

template <class Io>
void fields(Io& io, SimilarPair& pair) {
  io("first", pair.first);
  io("second", pair.second);
  io("similarity", pair.similarity);
  io("identical", pair.identical);
  io("in_first", pair.in_first);
  io("in_second", pair.in_second);
}

}  // namespace warpgrade::model
