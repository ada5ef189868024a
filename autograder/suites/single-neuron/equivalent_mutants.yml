# Mutants of the model solution that keep full marks, and why that is right. `neuronkit verify` checks this list.
equivalent:
  "sigmoid: z >= 0 -> z > 0": At z = 0 both branches give 1/2.
