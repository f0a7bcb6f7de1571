// Stands in for libcupti, so that the real probe can be tested with no GPU. A test queues records
// with fake_record, and they are handed over when the probe flushes.

#include <cstring>
#include <set>
#include <vector>

#include "backend/nvidia/speed/probe/cupti_interface.h"

using namespace warpgrade::speed::cupti;

namespace {

BufferRequest request_buffer;
BufferReturn return_buffer;
Callback on_call;
std::set<Activity> enabled;
std::vector<Record> queued;

}  // namespace

extern "C" {

void fake_record(Record record) {
  if (enabled.contains(record.kind)) queued.push_back(record);
}
void fake_call(Site site) { on_call(nullptr, Domain::runtime, 0, &site); }

int cuptiActivityRegisterTimestampCallback(Clock clock) { return clock() > 0 ? kSuccess : 1; }
int cuptiEnableDomain(uint32_t, void*, Domain) { return kSuccess; }

int cuptiSubscribe(void**, Callback callback, void*) {
  on_call = callback;
  return kSuccess;
}

int cuptiActivityRegisterCallbacks(BufferRequest request, BufferReturn give_back) {
  request_buffer = request;
  return_buffer = give_back;
  return kSuccess;
}

int cuptiActivityEnable(Activity kind) {
  enabled.insert(kind);
  return kSuccess;
}

int cuptiActivityFlushAll(uint32_t) {
  for (const Record& record : queued) {
    uint8_t* buffer = nullptr;
    size_t size = 0, max_records = 0;
    request_buffer(&buffer, &size, &max_records);
    std::memcpy(buffer, &record, sizeof record);
    return_buffer(nullptr, 0, buffer, size, sizeof record);
  }
  return kSuccess;
}

int cuptiActivityGetNextRecord(uint8_t* buffer, size_t, Record** record) {
  if (*record != nullptr) return 1;
  *record = reinterpret_cast<Record*>(buffer);
  return kSuccess;
}
}
