"""Lemmas of the past-tense verbs that Binder et al. (2016) rated, and of `shelves`.

Model-labelled. In a tagged corpus `left`, `saw` and `lost` are lemmas too, but of other words.
"""

_PAIRS = """
    approached:approach arrested:arrest ate:eat blocked:block bought:buy broke:break built:build
    carried:carry celebrated:celebrate crossed:cross damaged:damage delivered:deliver
    destroyed:destroy drank:drink drew:draw dropped:drop ended:end feared:fear fed:feed
    fixed:fix flew:fly found:find gave:give grew:grow held:hold helped:help hiked:hike
    interviewed:interview kicked:kick landed:land laughed:laugh left:leave liked:like
    listened:listen lived:live lost:lose marched:march met:meet negotiated:negotiate opened:open
    planned:plan played:play ran:run saw:see shouted:shout slept:sleep spoke:speak stayed:stay
    stole:steal survived:survive threw:throw took:take used:use visited:visit walked:walk
    wanted:want watched:watch went:go worked:work wrote:write shelves:shelf
"""

VERB_LEMMAS = dict(pair.split(":") for pair in _PAIRS.split())
