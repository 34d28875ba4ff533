// The form and its guards. Every limit is in MODEL, and every text is set as text.

const TWO_HOUR = "Two hours into a tolerance test";
const TYPING_PAUSE = 350;
const byId = (id) => document.getElementById(id);
const short = (value, digits = 6) => String(Number(value.toPrecision(digits)));
const within = (value, [low, high]) => low <= value && value <= high;
const toModel = (value, unit) => unit.zero + unit.size * value;
const fromModel = (value, unit) => (value - unit.zero) / unit.size;
const percent = (share, places = 0) => `${(100 * share).toFixed(places)}%`;
const withUnit = (text, name) => `${text}${name === "%" ? "" : " "}${name}`.trim();
const unitOf = (field) => field.units[field.unitBox ? field.unitBox.selectedIndex : 0];

function riskText(risk) {
  const [lowest, highest] = MODEL.shown;
  if (risk > highest) return `over ${percent(highest)}`;
  return risk < lowest ? `under ${percent(lowest)}` : percent(risk);
}

function endText(risk) {
  if (risk > 0.99) return "over 99%";
  return risk < 0.001 ? "under 0.1%" : percent(risk, Number(risk < 0.01));
}

function rangeText(field) {
  const unit = unitOf(field);
  const digits = unit === field.units[0] ? 6 : 3;
  return field.range.map((end) => short(fromModel(end, unit), digits)).join(" to ");
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addChoice(parent, texts, name, className = "") {
  const box = add(parent, "select", { className });
  texts.forEach((textContent) => add(box, "option", { textContent }));
  box.setAttribute("aria-label", name);
  return box;
}

function addField(field, place) {
  const isTest = !field.isPredictor && !field.role;
  const isHelper = !field.isPredictor && !isTest;
  const row = add(byId(isTest ? "tests" : "predictors"), "div", { className: "field" });
  if (isTest) byId("tests").hidden = false;
  const textContent = isHelper ? `${field.label}, in place of BMI` : field.label;
  const label = add(row, "label", { htmlFor: `field-${place}` });
  // On a phone, a long column name breaks after an underscore.
  textContent.match(/[^_]*_?/g).forEach((part) => label.append(part, document.createElement("wbr")));
  if (field.choices) {
    field.box = addChoice(row, ["Not known", ...field.choices.map(([text]) => text)], field.label, "wide");
  } else {
    // A phone's number pad has no minus.
    field.box = add(row, "input", { inputMode: field.range && field.range[0] < 0 ? "text" : "decimal" });
    const names = field.units.map((unit) => unit.name);
    if (names.length > 1) field.unitBox = addChoice(row, names, `Unit of ${field.label}`);
    else add(row, "span", { textContent: names[0], className: "faint" });
  }
  field.box.id = `field-${place}`;
  if (field.otherKinds) {
    const kinds = ["Which glucose is it?", TWO_HOUR, ...Object.keys(field.otherKinds)];
    field.kindBox = addChoice(row, kinds, kinds[0], "whole-row");
  }
  if (field.caution) add(row, "p", { textContent: field.caution, className: "note whole-row" });
  if (isHelper) {
    row.classList.add("helper");
    const earlier = MODEL.fields.slice(0, place).filter((each) => each.role === "bmi" || (each.role && !each.isPredictor));
    earlier.pop().box.parentNode.after(row);
  }
}

// 1,200 may be 1.2 or 1200. The model's range decides, if it can.
function meanings(text, field) {
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return [];
  const decimal = Number(text.replace(",", "."));
  if (!/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) return isFinite(decimal) ? [decimal] : [];
  const both = [decimal, Number(text.replace(",", ""))];
  const usual = both.filter((each) => field.range && within(toModel(each, unitOf(field)), field.range));
  return usual.length ? usual : both;
}

function objection(field, typed, unit) {
  if (within(typed, unit.limits)) return "";
  const other = field.units.find((each) => each !== unit && within(typed, each.limits));
  if (other) return `seems to be in another unit than ${unit.name}. If it is in ${other.name}, choose that unit.`;
  if (!field.isKnown) return "is far from the other patients' values. Check it and its unit.";
  const span = withUnit(unit.limits.map((end) => short(end)).join(" to "), unit.name);
  return `is not plausible (${span}). Check it and its unit.`;
}

function diagnosticNote(label, rules, typed, unit) {
  const own = rules.filter((rule) => rule.unit === unit.name);
  const rule = (own.length ? own : rules).find((each) => within(typed, each.limits));
  if (!rule || typed < rule.from - 1e-9) return "";
  return `${label} ${short(typed)} is in the diagnostic range for diabetes (${withUnit(short(rule.from), rule.unit)} or more).`;
}

// The value in the model's unit, or NaN. What there is to say goes into `found`.
function readNumber(field, text, found) {
  const refuse = (reason) => {
    found.refusals.push(reason);
    field.box.setAttribute("aria-invalid", "true");
    return NaN;
  };
  if (!text) return NaN;
  const readings = meanings(text.replace("−", "-"), field);
  if (readings.length !== 1) {
    const cause = readings.length ? `could be ${readings.join(" or ")}. Type it in another way` : "is not a number";
    return refuse(`${field.label}: “${text}” ${cause}.`);
  }
  const [typed] = readings;
  const unit = unitOf(field);
  if ((field.blanks || []).includes(typed)) return NaN;
  const kind = field.kindBox ? field.kindBox.value : TWO_HOUR;
  const otherRules = field.otherKinds && field.otherKinds[kind];
  const note = diagnosticNote(otherRules ? kind : field.label, otherRules || field.diagnostic || [], typed, unit);
  if (note) found.diagnostic.push(note);
  const reason = objection(field, typed, unit);
  if (reason) return refuse(`${field.label} ${short(typed)} ${reason}`);
  if (kind !== TWO_HOUR) return refuse(otherRules ? MODEL.words.wrongGlucose : "Choose which glucose this is, under its box.");
  const value = toModel(typed, unit);
  if (field.range && !within(value, field.range)) {
    found.beyond.push(
      `${field.label} ${short(typed)} is beyond the range that the model learnt from ` +
        `(${withUnit(rangeText(field), unit.name)}), so the risk is extrapolated.`,
    );
  }
  return value;
}

function assess() {
  const found = { refusals: [], diagnostic: [], beyond: [], remarks: [], risk: null };
  const { fields } = MODEL;
  const values = fields.map((field) => {
    field.box.removeAttribute("aria-invalid");
    if (!field.choices) return readNumber(field, field.box.value.trim(), found);
    return field.box.selectedIndex ? field.choices[field.box.selectedIndex - 1][1] : NaN;
  });
  const [bmi, height, weight] = ["bmi", "height", "weight"].map((role) => fields.findIndex((each) => each.role === role));
  if (bmi >= 0 && !isNaN(values[height] + values[weight])) {
    const [cm, kg] = [height, weight].map((at) => values[at] * fields[at].toBase);
    const index = (kg / (cm / 100) ** 2).toFixed(2);
    const isTyped = Boolean(fields[bmi].box.value.trim());
    if (!isTyped) values[bmi] = readNumber(fields[bmi], index, found);
    found.remarks.push(`The height and weight give a BMI of ${index}${isTyped ? ", but the typed BMI is used" : ""}.`);
  }
  const predictors = fields.filter((field) => field.isPredictor);
  found.blanks = predictors.filter((_, at) => isNaN(values[at])).map((field) => field.label);
  if (!found.refusals.length && found.blanks.length === predictors.length) {
    found.refusals.push("Enter the patient's values; leave blank what is not known.");
  }
  if (found.refusals.length) return found;
  const terms = predictors.flatMap((field, at) => {
    if (!field.choices) return [values[at]];
    return Array.from({ length: field.terms }, (_, term) => (isNaN(values[at]) ? NaN : Number(values[at] === term + 1)));
  });
  return Object.assign(found, solve(MODEL.equation, terms));
}

function show() {
  MODEL.fields.filter((field) => field.range).forEach((field) => (field.box.placeholder = rangeText(field)));
  const found = assess();
  const { threshold, words } = MODEL;
  const isDiagnostic = found.diagnostic.length > 0;
  const isFlagged = isDiagnostic || (found.risk !== null && found.risk >= threshold);
  const notes = [...found.diagnostic, ...found.refusals, ...found.remarks];
  let [figure, interval, range, side] = [words.none, "", "", found.refusals[0]];
  if (found.risk !== null) {
    const isUnsure = found.low < threshold && threshold <= found.high && !isDiagnostic;
    figure = riskText(found.risk);
    side = `${isFlagged ? "Flagged: at or above" : "Not flagged: below"} the threshold of ${short(100 * threshold)}%`;
    side += (isUnsure ? ", but uncertain" : "") + (found.beyond.length ? " (extrapolated)" : "");
    notes.push(...found.beyond);
    const width = found.interval ? found.interval[1] - found.interval[0] : 0;
    if (found.beyond.length && width > MODEL.widestInterval) notes.push(words.tooFar);
    if (found.blanks.length) {
      if (!isDiagnostic) range = `The blanks leave it from ${riskText(found.low)} to ${riskText(found.high)}`;
      const average = range && " The risk is an average over what that could be.";
      notes.push(`Not measured: ${found.blanks.join(", ")}.${average}`);
    }
    if (isUnsure) notes.push("Measuring what is missing could put this patient on either side of the threshold.");
    if (found.interval && !isDiagnostic) {
      interval = `95% interval ${[...new Set(found.interval.map(endText))].join(" to ")}`;
      notes.push("The interval is where the risk could lie had the model learnt from other such patients. It does not allow for blanks.");
    }
    notes.push(...MODEL.warnings);
  }
  if (isDiagnostic) [figure, side] = [words.diagnostic, "Flagged, whatever the threshold"];
  byId("figure").textContent = figure[0].toUpperCase() + figure.slice(1);
  byId("interval").textContent = interval;
  byId("range").textContent = range;
  byId("side").textContent = side;
  byId("headline").className = isFlagged ? "flagged" : "";
  byId("notes").textContent = "";
  notes.filter((note) => note !== side).forEach((textContent) => add(byId("notes"), "li", { textContent }));
  byId("answer").className = "";
}

let pause;
function showSoon() {
  // Half of "148" is out of range, and not worth a message.
  byId("answer").className = "stale";
  clearTimeout(pause);
  pause = setTimeout(show, TYPING_PAUSE);
}

MODEL.fields.forEach(addField);
const [patientForm] = document.forms;
patientForm.addEventListener("input", showSoon);
patientForm.addEventListener("reset", showSoon);
patientForm.addEventListener("change", show);
patientForm.addEventListener("submit", (event) => event.preventDefault());
byId("calculator").hidden = false;
show();
