"""Work on the single steps of a proof that fails, for repair and for the agents: mend one, or else cut it out."""
