#include "calendar/locale_data.h"

#include <unicode/ucal.h>
#include <unicode/udat.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <map>
#include <memory>
#include <set>

namespace warpgrade::calendar {
namespace {

constexpr int kMostUnits = 256;

std::u16string wide(std::string_view text) {
  std::u16string units(text.size(), 0);
  int32_t length = 0;
  UErrorCode error = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.data(), std::ssize(units), &length, text.data(),
                       static_cast<int32_t>(text.size()), u'?', nullptr, &error);
  units.resize(U_SUCCESS(error) ? length : 0);
  return units;
}

std::string folded_units(std::u16string_view units) {
  UChar plain[kMostUnits];
  char bytes[3 * kMostUnits];
  UErrorCode error = U_ZERO_ERROR;
  int32_t length = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&error), units.data(),
                                    static_cast<int32_t>(units.size()), plain, kMostUnits, &error);
  u_strToUTF8(bytes, sizeof bytes, &length, plain, length, &error);
  return U_SUCCESS(error) ? std::string(bytes, length) : "";
}

/// Each month's names give its number, and each weekday's 0.
using Vocabulary = std::map<std::string, int>;

Vocabulary vocabulary_of(const std::string& language) {
  UErrorCode error = U_ZERO_ERROR;
  const std::unique_ptr<UDateFormat, void (*)(UDateFormat*)> format(
      udat_open(UDAT_PATTERN, UDAT_PATTERN, (language + "@calendar=gregorian").c_str(), u"UTC", -1,
                u"y", -1, &error),
      udat_close);
  std::vector<UDateFormatSymbolType> types{UDAT_WEEKDAYS, UDAT_MONTHS, UDAT_STANDALONE_MONTHS};
  if (language == "en") types.push_back(UDAT_SHORT_MONTHS);
  Vocabulary words;
  for (const UDateFormatSymbolType type : types) {
    for (int i = 0; U_SUCCESS(error) && i < udat_countSymbols(format.get(), type); ++i) {
      UChar name[kMostUnits];
      const int32_t length = udat_getSymbols(format.get(), type, i, name, kMostUnits, &error);
      if (U_SUCCESS(error)) {
        words[folded_units({name, static_cast<size_t>(length)})] =
            type == UDAT_WEEKDAYS ? 0 : i + 1;
      }
    }
  }
  return words;
}

std::vector<Vocabulary> all_vocabularies() {
  std::vector<Vocabulary> all;
  for (int i = 0; i < uloc_countAvailable(); ++i) {
    const std::string language = uloc_getAvailable(i);
    if (language.find('_') == std::string::npos) all.push_back(vocabulary_of(language));
  }
  return all;
}

struct MonthReading {
  int known_words = 0;
  int month = 0;
};

MonthReading read_in(const Vocabulary& vocabulary, const std::vector<std::string>& words) {
  MonthReading reading;
  for (const std::string& word : words) {
    const auto found = vocabulary.find(word);
    if (found == vocabulary.end()) continue;
    ++reading.known_words;
    if (found->second > 0) reading.month = found->second;
  }
  return reading;
}

}  // namespace

std::string folded(std::string_view text) { return folded_units(wide(text)); }

bool is_zone(std::string_view name) {
  if (name == "UTC") return true;
  const std::u16string units = wide(name);
  UChar canonical[kMostUnits];
  UBool known = 0;
  UErrorCode error = U_ZERO_ERROR;
  ucal_getCanonicalTimeZoneID(units.data(), std::ssize(units), canonical, kMostUnits, &known,
                              &error);
  return U_SUCCESS(error) && known != 0 && name.find('/') != std::string_view::npos;
}

int offset_at(Time time, const std::string& zone) {
  const std::u16string name = wide(zone);
  UErrorCode error = U_ZERO_ERROR;
  const std::unique_ptr<UCalendar, void (*)(UCalendar*)> clock(
      ucal_open(name.data(), std::ssize(name), "en", UCAL_GREGORIAN, &error), ucal_close);
  ucal_setMillis(clock.get(), 1000.0 * time, &error);
  return (ucal_get(clock.get(), UCAL_ZONE_OFFSET, &error) +
          ucal_get(clock.get(), UCAL_DST_OFFSET, &error)) /
         1000;
}

int month_among(const std::vector<std::string>& words) {
  static const Vocabulary english = vocabulary_of("en");
  if (const int month = read_in(english, words).month) return month;
  static const std::vector<Vocabulary> all = all_vocabularies();
  std::map<int, std::set<int>> months_by_known_words;
  for (const Vocabulary& vocabulary : all) {
    const MonthReading reading = read_in(vocabulary, words);
    if (reading.month > 0) months_by_known_words[reading.known_words].insert(reading.month);
  }
  if (months_by_known_words.empty()) return 0;
  const std::set<int>& best = months_by_known_words.rbegin()->second;
  if (best.size() > 1) throw BadTime("names a month that differs between languages");
  return *best.begin();
}

}  // namespace warpgrade::calendar
