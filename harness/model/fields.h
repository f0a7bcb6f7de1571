#pragma once

// The JSON name of every field, listed once. Each `fields` calls `io` with a name and a member, and
// json.cpp passes either a writer or a reader, so the two directions cannot drift apart.
// `io.required` marks the fields without which a stored result would be misread.

#include "model/course_fields.h"
#include "model/result.h"

namespace warpgrade::model {

template <class Io>
void fields(Io& io, Place& place) {
  io("file", place.file);
  io("line", place.line);
  io("column", place.column);
}

template <class Io>
void fields(Io& io, Related& related) {
  fields(io, related.place);
  io("note", related.note);
}

template <class Io>
void fields(Io& io, ThreadPosition& position) {
  io("kernel", position.kernel);
  io("block", position.block);
  io("thread", position.thread);
}

template <class Io>
void fields(Io& io, BufferDescription& buffer) {
  io("name", buffer.name);
  io("bytes", buffer.bytes);
  io("allocated_at", buffer.allocated_at);
}

template <class Io>
void fields(Io& io, WarpAccess& access) {
  io("space", access.space);
  io("action", access.action);
  io("bytes", access.bytes);
  io("block", access.block);
  io("line", access.line);
  io("threads", access.threads);
  io("offsets", access.offsets);
}

template <class Io>
void fields(Io& io, Finding& finding) {
  io.required("kind", finding.kind);
  io.required("severity", finding.severity);
  fields(io, finding.place);
  io("related", finding.related);
  io("message", finding.message);
  io("hint", finding.hint);
  io("thread", finding.thread);
  io("buffer", finding.buffer);
  io("count", finding.count);
  io("accesses", finding.accesses);
}

template <class Io>
void fields(Io& io, Fault& fault) {
  fields(io, static_cast<Finding&>(fault));
  io("tests", fault.tests);
  io("secret", fault.secret);
}

template <class Io>
void fields(Io& io, Counters& counters) {
  for (const auto& field : kCounterFields) io(field.name, counters.*field.member);
}

template <class Io>
void fields(Io& io, Transfers& transfers) {
  for (const auto& field : kTransferFields) io(field.name, transfers.*field.member);
}

template <class Io>
void fields(Io& io, LineCounters& line) {
  io("file", line.place.file);
  io("line", line.place.line);
  io("counters", line.counters);
  io("worst", line.worst);
}

template <class Io>
void fields(Io& io, KernelProfile& kernel) {
  io("name", kernel.name);
  io("launches", kernel.launches);
  io("blocks", kernel.blocks);
  io("warps", kernel.warps);
  io("threads", kernel.threads);
  io("instructions", kernel.instructions);
  io("shared_bytes", kernel.shared_bytes);
  io("counters", kernel.counters);
  io("lines", kernel.lines);
}

template <class Io>
void fields(Io& io, Profile& profile) {
  io("kernels", profile.kernels);
  io("transfers", profile.transfers);
}

template <class Io>
void fields(Io& io, Source& source) {
  io("path", source.path);
  io("text", source.text);
}

template <class Io>
void fields(Io& io, Timer& timer) {
  io("kind", timer.kind);
  io("label", timer.label);
  io("seconds", timer.seconds);
}

template <class Io>
void fields(Io& io, Picture& picture) {
  io.required("type", picture.type);
  io("rows", picture.rows);
  io("columns", picture.columns);
  io("full_rows", picture.full_rows);
  io("full_columns", picture.full_columns);
  io("values", picture.values);
  io("expected", picture.expected);
}

template <class Io>
void fields(Io& io, Item& item) {
  io.required("name", item.name);
  io("verdict", item.verdict);
  io.required("score", item.score);
  io.required("max_score", item.max_score);
  io("unmeasured_points", item.unmeasured_points);
  io("description", item.description);
  io("note", item.note);
  io("machine_score", item.machine_score);
}

template <class Io>
void fields(Io& io, Test& test) {
  fields(io, static_cast<Item&>(test));
  io("secret", test.secret);
  io("output_right", test.output_right);
  io("rerun", test.rerun);
  io("output", test.output);
  io("timers", test.timers);
  io("profile", test.profile);
  io("picture", test.picture);
}

template <class Io>
void fields(Io& io, Rule& rule) {
  fields(io, static_cast<Item&>(rule));
  io("hint", rule.hint);
}

template <class Io>
void fields(Io& io, Speed& speed) {
  fields(io, static_cast<Item&>(speed));
  io("seconds", speed.seconds);
  io("baseline_seconds", speed.baseline_seconds);
  io("spread", speed.spread);
  io("runs", speed.runs);
  io("kernel_seconds", speed.kernel_seconds);
  io("copy_seconds", speed.copy_seconds);
  io("cpu_seconds", speed.cpu_seconds);
  io("unit", speed.unit);
  io("rate", speed.rate);
  io("baseline_rate", speed.baseline_rate);
  io("limit_rate", speed.limit_rate);
  io("to_device_rate", speed.to_device_rate);
  io("to_host_rate", speed.to_host_rate);
  io("baseline_name", speed.baseline_name);
  io("card", speed.card);
  io("flag", speed.flag);
}

template <class Io>
void fields(Io& io, MachineScore& machine) {
  io("status", machine.status);
  io("score", machine.score);
  io("max_score", machine.max_score);
  io("unmeasured_points", machine.unmeasured_points);
}

template <class Io>
void fields(Io& io, Submission& submission) {
  io.required("id", submission.id);
  io("name", submission.name);
  io("email", submission.email);
  io("student_id", submission.student_id);
  io.required("status", submission.status);
  io("reason", submission.reason);
  io.required("score", submission.score);
  io.required("max_score", submission.max_score);
  io("unmeasured_points", submission.unmeasured_points);
  io("sandbox", submission.sandbox);
  io("findings_from", submission.findings_from);
  io("notes", submission.notes);
  io("exit_status", submission.exit_status);
  io("hand_in", submission.hand_in);
  io("machine", submission.machine);
  io("changes", submission.changes);
  io("lateness", submission.lateness);
  io("manual", submission.manual);
  io("tests", submission.tests);
  io("rules", submission.rules);
  io("speed", submission.speed);
  io("findings", submission.findings);
  io("profile", submission.profile);
  io("sources", submission.sources);
}

template <class Io>
void fields(Io& io, Shard& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  io("class_digest", shard.class_digest);
}

template <class Io>
void fields(Io& io, Result& result) {
  io("lab", result.lab);
  io("title", result.title);
  io("lab_digest", result.lab_digest);
  io("backend", result.backend);
  io("device", result.device);
  io("grader", result.grader);
  io("shard", result.shard);
  io("only_cases", result.only_cases);
  io("manual", result.manual);
  io("deadline", result.deadline);
  io("starter", result.starter);
  io("adjustments", result.adjustments);
  io("adjustments_beside", result.adjustments_beside);
  io("moves", result.moves);
  io("similar", result.similar);
  io.required("submissions", result.submissions);
}

}  // namespace warpgrade::model
