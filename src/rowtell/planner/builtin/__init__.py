"""The built-in planner: offline, instant, and claiming only what the headers say."""

from collections.abc import Sequence

from rowtell.planner import planner
from rowtell.planner.options import PlanOptions
from rowtell.planner.profile import Profile
from rowtell.plans import Plan
from rowtell.plans.template import Items, Phrase, Word, written


def make_plan(profile: Profile, options: PlanOptions) -> Plan:
    return planner.plan_columns(profile, list(profile.columns), options, None).drafted_by("plain")


def sentences_for(profile: Profile, plan: Plan, columns: Sequence[str]) -> list[str]:
    """Templates that say just these columns, for a plan that names its rows in its own way."""
    return [written((Word("it"), " ", Items("and", tuple((Phrase(name),) for name in columns)), "."))]


def opaque_columns(profile: Profile) -> list[str]:
    """The columns whose headers are not understood, if they are so many that the user should be told."""
    return []
