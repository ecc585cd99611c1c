// Any order's form, built from the fields that the server lists, with its chance shown before it is given.

import { Refusal, post } from "../shared/api.js";
import { button, byId, element, fill, iconButton } from "../shared/dom.js";
import { page, toast } from "./page.js";

const UNIT_KINDS = ["unit", "units", "piece"];
const PER_INCH = { in: 1, cm: 2.54 };

export async function openForm(action) {
  try {
    const form = new OrderForm(await post("/api/form", { action, attention: page.attention }));
    page.tool = "";
    page.attend({ trial: null, ruler: [] });
    page.form = form;
    page.open("form");
    byId("form").scrollTop = 0;
  } catch (error) {
    toast(error instanceof Refusal ? error.message : "No answer came. Check the Wi-Fi.", "bad");
  }
}

class OrderForm {
  constructor({ action, label, help, fields }) {
    Object.assign(this, { action, label, help, fields, from: page.pane, asked: 0 });
    /** The point field that the player has asked to pick again. */
    this.picking = null;
    this.forecast = element("div.reasons", { hidden: true });
    this.go = button(label, () => this.submit(), ".primary.live");
    this.render();
    this.preview();
  }

  /** A tap on the map fills in the next unit or place that is wanted, or changes the last. */
  take(pixel, place) {
    const field = this.next();
    if (!field) return;
    const units = page.map.unitsAt(pixel, [field.value].flat());
    const offered = field.options.filter(({ value }) => units.length && units.every((id) => [value].flat().includes(id)));
    // The last is the smallest: a model comes after its detachment, and that after its parent.
    if (field.kind === "point") field.value = place;
    else if (offered.length) field.value = offered.at(-1).value;
    else return;
    this.picking = null;
    this.render();
    this.changed();
  }

  hint() {
    const field = this.next();
    if (!field || (field.value !== null && !this.picking)) return "";
    return field.kind === "point" ? "Tap the place" : `Tap the ${field.label.toLowerCase()}`;
  }

  next() {
    const tappable = this.fields.filter(({ kind }) => kind === "point" || UNIT_KINDS.includes(kind));
    return this.picking ?? tappable.find((field) => field.value === null) ?? tappable.at(-1);
  }

  values() {
    const given = this.fields.filter(({ value }) => value !== null && value !== "");
    const withUnit = ({ kind, value }) => (kind === "length" ? `${value} ${page.parts.game.unit}` : value);
    return Object.fromEntries(given.map((field) => [field.name, withUnit(field)]));
  }

  changed() {
    page.map.pins = this.fields.filter(({ kind, value }) => kind === "point" && value).map(({ value }) => value);
    page.map.repaint();
    page.render();
    this.preview();
  }

  async preview() {
    const [values, asked] = [this.values(), ++this.asked];
    this.go.disabled = this.fields.some(({ name, required }) => required && !(name in values));
    let answer = { accepted: true, headline: "", lines: [] };
    try {
      if (!this.go.disabled) answer = await post("/api/preview", { action: this.action, arguments: values });
    } catch (error) {
      if (error instanceof Refusal) answer = { accepted: false, headline: error.message, lines: [] };
    }
    if (asked === this.asked) this.tell([answer.headline, ...answer.lines], answer.accepted);
  }

  async submit() {
    this.go.disabled = true;
    this.asked++;
    const answer = await page.act(this.action, this.values());
    this.go.disabled = false;
    if (!answer || page.form !== this) return;
    this.tell([...new Set([answer.summary, ...answer.why.slice(1)])], answer.accepted);
    if (!answer.accepted) return;
    if (answer.why.length < 2) {
      toast(answer.summary || "Done.");
      return this.close();
    }
    // A ruling with reasons stays on show, and can no longer be given again by a slip of the thumb.
    page.form = null;
    fill(byId("form"), this.header(button("Done", () => this.close(), ".primary")), this.forecast);
    page.render();
  }

  close() {
    page.open(this.from === "unit" && !page.attention.selected.length ? page.lastTab : this.from);
  }

  tell(lines, accepted) {
    this.forecast.hidden = !lines[0];
    this.forecast.classList.toggle("bad", !accepted);
    fill(this.forecast, lines.map((line) => element("p", {}, line)));
  }

  header(...buttons) {
    return element("header", {}, element("div", {}, element("h2", {}, this.label)), buttons);
  }

  render() {
    fill(
      byId("form"),
      this.header(this.go, iconButton("close", "Cancel", () => this.close())),
      this.fields.map((field) =>
        element("label.field", { title: field.help }, element("span", {}, field.label), this.control(field)),
      ),
      this.forecast,
      element("p.muted", {}, this.help),
      this.fields.filter(({ help }) => help).map(({ label, help }) => element("p.muted", {}, `${label}: ${help}`)),
    );
  }

  control(field) {
    const set = (value) => {
      field.value = value;
      this.changed();
    };
    if (field.kind === "point") return this.pointButton(field);
    if (field.kind === "flag") return choice(field, [{ value: true, label: "Yes" }, { value: false, label: "No" }], set);
    if (["choice", "side", ...UNIT_KINDS].includes(field.kind)) return choice(field, field.options, set);
    const input = element("input", { value: field.value ?? "", maxLength: 200, onchange: () => set(input.value) });
    input.oninput = () => {
      field.value = input.value;
      this.go.disabled = false;
    };
    // An iPhone's number pad has no minus sign, so other numbers keep the whole keyboard.
    if (field.kind === "length") Object.assign(input, { placeholder: page.parts.game.unit, inputMode: "decimal" });
    const offers = field.options.map(({ value }) => button(value, () => set((input.value = value)), ".chip"));
    return element("div.chips", {}, input, offers);
  }

  pointButton(field) {
    const { unit } = page.parts.game;
    const words = field.value?.map((inches) => (inches * PER_INCH[unit]).toFixed(1)).join(" × ");
    return button(words ? `${words} ${unit}` : "Tap the map", () => {
      this.picking = field;
      page.render();
    });
  }
}

/** A drop-down list of options, which may have groups and any JSON for values. */
function choice(field, options, set) {
  const select = element("select", { onchange: () => set(options[select.value]?.value ?? null) });
  select.append(new Option(field.required ? "Choose…" : "As usual", ""));
  let group = null;
  options.forEach((option, index) => {
    if (option.group && option.group !== group?.label) {
      group = select.appendChild(element("optgroup", { label: option.group }));
    }
    const chosen = JSON.stringify(option.value) === JSON.stringify(field.value);
    (option.group ? group : select).append(new Option(option.label, index, chosen, chosen));
  });
  return select;
}
