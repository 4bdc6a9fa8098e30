"""The temporal operators of SVA: their terms, their monitors, and a direct evaluator."""
