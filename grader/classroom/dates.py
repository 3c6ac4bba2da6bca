"""Times as platforms and people write them. A date that reads two ways is never guessed."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

EXAMPLE = "2026-10-05 23:59 Europe/London"

# How month names start in English, French, Spanish, Portuguese, German, Dutch and Italian.
_MONTHS = (
    "jan|ene|gen",
    "feb|fev",
    "mar|mrt|maa",
    "apr|avr|abr",
    "may|mai|mei|mag",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aou|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|dez|dic",
)
_CLOCK = (
    r"(?:[ ,T-]+(?:at |a |um )?(?P<hour>\d\d?) ?[:.h_-]? ?(?P<minute>\d\d)"
    r"(?:[:.-](?P<second>\d\d))?(?:\.\d+)? ?(?:(?P<half>[ap])\.? ?m\.?)?)?"
)
_DATES = [
    re.compile(date + _CLOCK, re.I)
    for date in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)",
        r"(?P<first>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4}|\d\d)",
        r"(?:[a-z-]+,? )?(?P<month>[a-z]+)\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?:[a-z-]+,? )?(?P<day>\d\d?)\.?[ -](?:de )?(?P<month>[a-z]+)[.,]*[ -](?:de )?"
        r"(?P<year>\d{4}|\d\d)",
    )
]
_ZONE = re.compile(
    r"\s+(?P<name>[A-Za-z_]+(?:/[\w+-]+)+)$"
    r"|(?<=[\d\s])(?:UTC|GMT|Z)$"
    r"|(?:\s*(?:UTC|GMT)|\s+|(?<=:\d\d))(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?$",
    re.I,
)


def read_platform_time(text: str) -> datetime | None:
    """A time of handing in, or None if it is written in a way that we cannot read."""
    with suppress(ValueError):
        return _read(text, second=0)
    return None


def read_deadline(text: str) -> datetime:
    """The last moment that is on time: all of the stated minute, or all of a bare date.

    It has no zone if none is stated. Raises ValueError with the reason.
    """
    return _read(text, second=59)


def show_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} {time.tzinfo or ''}".strip()


def _read(text: str, second: int) -> datetime:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    plain, zone = _split_zone(" ".join(plain.split()))
    found = next((found for date in _DATES if (found := date.fullmatch(plain))), None)
    if found is None:
        raise ValueError(f"it is not a date and time like {EXAMPLE}")
    month, day = _month_and_day(found.groupdict())
    hour = int(found["hour"] or 23)
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    year = int(found["year"]) + (2000 if len(found["year"]) == 2 else 0)
    if not 1970 < year < 3000:
        raise ValueError(f"{year} is not a likely year")
    minute = int(found["minute"] or 59)
    return datetime(year, month, day, hour, minute, int(found["second"] or second), tzinfo=zone)


def _month_and_day(parts: dict[str, str]) -> tuple[int, int]:
    if "first" in parts:
        low, high = sorted((int(parts["first"]), int(parts["other"])))
        if low != high and high <= 12:
            raise ValueError(f"day and month could be either way round; write it like {EXAMPLE}")
        return low, high
    if parts["month"].isdigit():
        return int(parts["month"]), int(parts["day"])
    for number, starts in enumerate(_MONTHS, 1):
        if re.match(starts, parts["month"], re.I):
            return number, int(parts["day"])
    raise ValueError(f"{parts['month']} is not a month")


def _split_zone(text: str) -> tuple[str, tzinfo | None]:
    found = _ZONE.search(text)
    if found is None:
        return text, None
    rest = text[: found.start()].strip()
    if found["name"]:
        for name in available_timezones():
            if name.lower() == found["name"].lower():
                return rest, ZoneInfo(name)
        raise ValueError(f"{found['name']} is not a time zone such as America/New_York or UTC+2")
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    return rest, timezone(-offset if found["sign"] == "-" else offset)
