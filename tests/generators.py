"""The shipped generator with another record, since what an editor offers depends on that."""

import shutil
from dataclasses import replace

from realfix_model.generate.card import SHIPPED, Card
from realfix_model.generate.tasks import TASKS


def with_hit_rate(folder, share):
    shutil.copytree(SHIPPED, folder)
    replace(Card.read(), hit_rates=dict.fromkeys(TASKS, share)).write(folder)
    return folder
