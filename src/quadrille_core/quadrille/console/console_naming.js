// The form that names a place or a zone, and saves it to the site's file or the scenario's.

import { setText, showNews } from "console/console_banners.js";
import { bearingOf } from "console/console_overlay.js";
import { byId } from "web/common.js";

/** @import { FleetLink } from "console/console_link.js" */
/** @import { Gesture } from "console/console_types.js" */

/**
 * The call that saves a gesture, its arguments, and words for it.
 * @param {Gesture} gesture
 * @returns {[string, object, string]}
 */
function savingOf({ tool, from, to }) {
  const [x, y] = from;
  /** @param {number[]} point */
  const words = (...point) => `(${point.map((part) => part.toFixed(2)).join(", ")})`;
  if (tool === "place" || !to) {
    const yaw = to && bearingOf(from, to);
    const facing = yaw !== null ? `, facing ${Math.round((yaw * 180) / Math.PI)}°` : "";
    return ["save_place", { x, y, yaw }, `A place at ${words(x, y)}${facing}`];
  }
  const zone = {
    x: (x + to[0]) / 2,
    y: (y + to[1]) / 2,
    length: Math.abs(to[0] - x),
    width: Math.abs(to[1] - y),
  };
  return [
    "save_zone",
    zone,
    `A zone of ${zone.length.toFixed(1)} by ${zone.width.toFixed(1)} m at ${words(zone.x, zone.y)}`,
  ];
}

/**
 * After a refusal the form stays, with its name.
 * @param {Gesture} gesture
 * @param {FleetLink} link
 * @param {() => void} close
 */
export function askForName(gesture, link, close) {
  const [call, shape, words] = savingOf(gesture);
  const input = byId("name", HTMLInputElement);
  const button = byId("save", HTMLButtonElement);
  const save = async () => {
    const name = input.value.trim();
    if (button.disabled) return;
    button.disabled = true;
    try {
      showNews(
        `Saved “${name}” to ${await link.call(call, { name, ...shape })}. Robots will know the name from their next start.`,
      );
      close();
    } catch (error) {
      setText(byId("name-error"), error instanceof Error ? error.message : `${error}`);
    }
    button.disabled = false;
  };
  setText(byId("shape"), words);
  setText(byId("name-error"), "");
  button.onclick = save;
  byId("discard").onclick = close;
  input.value = "";
  input.onkeydown = (event) => {
    if (event.key === "Enter") save();
  };
  byId("naming").hidden = false;
  input.focus();
}
