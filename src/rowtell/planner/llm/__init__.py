"""The planner that has a language model word the table. docs/llm.md describes it."""
