from datetime import UTC, datetime

import pytest

from collection.extraction.dates import parse_date


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05T20:28:00Z",
        "2024-03-05T22:28:00.000+02:00",
        "2024-03-05t20:28:00z",
        "20240305T202800Z",
        "2024-03-05T20:28:00:000Z",
        "2024-03-05 15:28:00 -0500",
        "2024-03-05 20:28:00 UTC",
        "2024-03-05T20:28",
        "Tue, 05 Mar 2024 20:28:00 GMT",
        "Tue, 5 Mar 24 15:28 EST",
        "\n Tuesday,  05 March 2024 21:28:00 +01:00 ",
        "Wed, 06 Mar 2024 01:58:00 +0530 (IST)",
        "Tue, 05 Mar 2024 22:28:00 GMT+2",
        "Tue Mar 05 2024 21:28:00 GMT+0100 (Central European Standard Time)",
        "Tue Mar  5 12:28:00 PST 2024",
        "Tue Mar 5 21:28:00 2024 +0100",
        "2024/3/5 20:28:00",
        "5 Mar 2024 22:28 CEST",
        "Tue, 05 Mar 2024 08:28 PM",
        "March 5, 2024 at 3:28 p.m. ET",
        "8:28pm on Tuesday, March 5th, 2024",
        "Di, 05 Mär 2024 16:28:00 -0400",
        "mar, 05 mar 2024 21:28:00 +0100",
        "5. März 2024, 21.28 Uhr MEZ",
        "5 mars 2024 à 20h28",
        "2024年3月5日 下午8:28",
    ],
)
def test_formats_and_zones_give_the_right_instant(text):
    moment = parse_date(text)
    assert moment == utc("2024-03-05 20:28")
    assert moment.tzinfo is UTC


@pytest.mark.parametrize(
    "text",
    [
        "2024-10-31",
        "October 31, 2024",
        "Oct. 31st 2024",
        "31st of October, 2024",
        "31-Oct-2024",
        "10/31/2024",
        "31.10.2024",
        "Posted on Oct 31, 2024 by A. Author · 5 min read",
        "Do, 31 Okt 2024",
        "31 de octubre de 2024",
        "31 ottobre 2024",
        "31 października 2024",
        "31 октября 2024 г.",
    ],
)
def test_a_day_alone_is_midnight_in_utc(text):
    assert parse_date(text) == utc("2024-10-31")


def test_twelve_am_is_midnight_and_twelve_pm_is_noon():
    assert parse_date("May 1, 2024 12:10 AM") == utc("2024-05-01 00:10")
    assert parse_date("May 1, 2024 12 PM") == utc("2024-05-01 12:00")


def test_a_regional_zone_follows_summer_time():
    assert parse_date("July 1, 2024 9:00 AM ET") == utc("2024-07-01 13:00")


@pytest.mark.parametrize("zone", ["IST", "ist", "CST", "XYZT", "Moscow time", "Asia/Tokyo", "+99"])
def test_an_ambiguous_or_unknown_zone_gives_no_date(zone):
    assert parse_date(f"Tue, 05 Mar 2024 10:00:00 {zone}") is None
    assert parse_date(f"2024-03-05 10:00 {zone}") is None


def test_day_and_month_in_doubtful_order_give_no_date():
    assert parse_date("03/04/2024") is None
    assert parse_date("3.4.2024 10:00") is None
    assert parse_date("04/04/2024") == utc("2024-04-04")


@pytest.mark.parametrize(
    "text",
    ["", "12", "2024", "2024-03", "2024-W10", "March 2024", "March 3", "10:30", "2 days ago"],
)
def test_a_partial_date_is_not_completed(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "0001-01-01T00:00:00+01:00",
        "9999-12-31",
        "Mon, 30 Nov -0001 00:00:00 +0000",
        "Thu, 01 Jan 1970 00:00:00 GMT",
        "February 30, 2024",
        "2024-03-05 25:00",
        "3-5 March 2024",
        "March 3, 2024, updated March 9, 2024",
        "version 1.2.2024.7 " * 1000,
    ],
    ids=lambda text: text[:40],
)
def test_placeholders_impossible_dates_and_ranges_give_no_date(text):
    assert parse_date(text) is None
