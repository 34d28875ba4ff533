// The sums of diabetes/risk/equation.py for one patient. A blank term is NaN.

const sum = (values) => values.reduce((total, each) => total + each, 0);
const dot = (left, right) => sum(left.map((each, at) => each * right[at]));
const form = (matrix, vector) => dot(vector, matrix.map((row) => dot(row, vector)));
const logistic = (score) => 1 / (1 + Math.exp(-score));
const cubes = (z, knots) => knots.map((knot) => Math.max(z - knot, 0) ** 3);

function inverse(matrix) {
  const size = matrix.length;
  const rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (let i = 0; i < size; i++) {
    const pivot = rows[i].map((each) => each / rows[i][i]);
    rows.forEach((row, k) => {
      rows[k] = k === i ? pivot : row.map((each, j) => each - row[i] * pivot[j]);
    });
  }
  return rows.map((row) => row.slice(size));
}

function cholesky(matrix) {
  const lower = matrix.map((row) => row.map(() => 0));
  matrix.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const rest = row[j] - dot(lower[i], lower[j]);
      lower[i][j] = i === j ? Math.sqrt(rest) : rest / lower[j][j];
    }
  });
  return lower;
}

function solve(equation, values) {
  const { linear, quadratic, splines, mean, precision, z95 } = equation;
  const clipped = (z, term) => Math.min(Math.max(z, equation.edges[0][term]), equation.edges[1][term]);
  const splineOf = (term) => splines.find((each) => each.term === term);

  function added(z, term) {
    const inside = clipped(z, term);
    const spline = splineOf(term);
    if (!spline) return linear[term] * z + quadratic[term] * inside ** 2;
    const beyond = spline.beyond[z < inside ? 0 : 1] * (z - inside);
    return linear[term] * inside + beyond + dot(spline.cubic, cubes(inside, spline.knots));
  }

  const z = values.map((value, term) => {
    const x = equation.logged[term] && value > 0 ? Math.log1p(value) : value;
    return (x - equation.centre[term]) / equation.scale[term];
  });
  const known = equation.intercept + sum(z.map((each, term) => (isNaN(each) ? 0 : added(each, term))));
  const blanks = [...z.keys()].filter((term) => isNaN(z[term]));
  blanks.sort((a, b) => Math.abs(linear[b]) - Math.abs(linear[a]) || a - b);
  const spread = inverse(blanks.map((i) => blanks.map((j) => precision[i][j])));
  const gaps = z.map((each, term) => (isNaN(each) ? 0 : clipped(each, term) - mean[term]));
  const pull = blanks.map((term) => dot(precision[term], gaps));
  const means = blanks.map((term, at) => mean[term] - dot(spread[at], pull));

  function byDraws() {
    const { normalScores, stride, tail } = equation;
    const count = normalScores.length;
    const middle = (count - 1) / 2;
    const lower = cholesky(spread);
    const risks = normalScores.map((_, draw) => {
      let step = (draw - middle + count) % count;
      const scores = blanks.map((term) => {
        const score = normalScores[(step + middle) % count];
        step = (step * stride) % count;
        return linear[term] < 0 ? -score : score;
      });
      return logistic(known + sum(blanks.map((term, at) => added(means[at] + dot(lower[at], scores), term))));
    });
    risks.sort((a, b) => a - b);
    return [sum(risks) / count, risks[tail], risks[count - 1 - tail]];
  }

  function byQuadrature() {
    const curve = blanks.map((term) => quadratic[term]);
    const slope = blanks.map((term, at) => linear[term] + 2 * curve[at] * means[at]);
    const centre = known + sum(blanks.map(
      (term, at) => curve[at] * (spread[at][at] + means[at] ** 2) + linear[term] * means[at],
    ));
    const squares = spread.map((row) => row.map((each) => each ** 2));
    const deviation = Math.sqrt(Math.max(form(spread, slope) + 2 * form(squares, curve), 0));
    const at = (score) => logistic(centre + score * deviation);
    return [dot(equation.weights, equation.nodes.map(at)), at(-z95), at(z95)];
  }

  const [risk, low, high] = blanks.some(splineOf) ? byDraws() : byQuadrature();
  if (!equation.uncertainty) return { risk, low, high, interval: null };
  const filled = z.map((each, term) => (isNaN(each) ? means[blanks.indexOf(term)] : each));
  const design = [1].concat(
    filled,
    quadratic.some(Boolean) ? filled.map((each, term) => clipped(each, term) ** 2) : [],
    ...splines.map((each) => cubes(filled[each.term], each.knots)),
  );
  const half = z95 * Math.sqrt(Math.max(form(equation.uncertainty, design), 0));
  const score = Math.log(risk / (1 - risk));
  return { risk, low, high, interval: [logistic(score - half), logistic(score + half)] };
}
