"""Lesson 7's comparison of the course's models, ready for any table."""

from helpers.own_data.contest.forest import Forest
from helpers.own_data.contest.running import contest
from helpers.own_data.contest.uncertainty import noise, wilson

__all__ = ["Forest", "contest", "noise", "wilson"]
