"""eMoT: word problems solved by memory-guided reasoning, a Python anchor and refinement."""
