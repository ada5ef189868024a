# These exercises have many right answers, and each mutant here is another of them.
equivalent:
  "decision_boundary: nearest + np.array([-w[1], w[0]]) -> nearest - np.array([-w[1], w[0]])": It goes the other way along the line.
  "decision_boundary: return (p, q) -> return (q, p)": The points may come in either order.
  "xor_network: (4, -4, -1) -> (5, -4, -1)": &same_side No score changes sides at any corner.
  "xor_network: -4 -> -5": *same_side
  "xor_network: -1 -> -2": *same_side
  "xor_network: -4 -> -5 (2)": *same_side
  "xor_network: (-4, 4, -1) -> (-4, 5, -1)": *same_side
  "xor_network: -1 -> -2 (2)": *same_side
  "xor_network: (4, 4, -1) -> (5, 4, -1)": *same_side
  "xor_network: (4, 4, -1) -> (4, 5, -1)": *same_side
  "xor_network: -1 -> -2 (3)": *same_side
  "revive_relu: -0.25 -> 0.25": &also_learns It is still alive and modest, and reaches the goal.
  "revive_relu: -0.25 -> -1.25": *also_learns
  "revive_relu: -0.15 -> 0.15": *also_learns
  "revive_relu: -0.15 -> -1.15": *also_learns
  "revive_relu: ((-0.25, -0.15), 0.35) -> ((-0.25, -0.15), 1.35)": *also_learns
