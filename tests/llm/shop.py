"""A small table, and a sound reply for it that each test spoils in its own way."""

import json

TABLE = b"""Name,Colour,TYP,Price,Weight (kg),In stock,W
Alder,red,RD,1250,8.9,yes,3
Birch,,MT,900,13.5,no,0
Cedar,teal,RD,2100,7.4,yes,1
Dogwood,red,MT,640,14,no,12
"""
SENTENCES = [
    "{Name} is a[ {Colour}] {TYP} bike that costs {Price}.",
    "{@it} weighs {Weight (kg)} kg and {In stock?is in stock|is sold out}.",
    "{@it} has {W?{W} wins|no wins}.",
]
TYPES = {"name": "TYP", "values": [{"cell": "RD", "words": "road"}, {"cell": "MT", "words": "mountain"}]}
FIRST_ROW = "Alder is a red road bike that costs 1,250. It weighs 8.9 kg and is in stock. It has 3 wins."


def reply(changed=None, **keys):
    """`changed` gives other words to some sentences, by number."""
    sentences = dict(enumerate(SENTENCES, 1)) | (changed or {})
    plan = {
        "noun": "bike",
        "subject": ["Name"],
        "columns": [TYPES],
        "sentences": list(filter(None, sentences.values())),
    }
    return json.dumps(plan | keys)


class Script:
    """A model that gives these replies in turn, and then repeats the last."""

    def __init__(self, *replies):
        self.replies, self.requests = replies, []

    def __call__(self, request):
        self.requests.append(request)
        return self.replies[min(len(self.requests), len(self.replies)) - 1]
