# grounding
