// Helpers for the page, and 4 x 4 matrices in WebGL's column order.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const css = ([red, green, blue], alpha = 1) => `rgb(${red * 255} ${green * 255} ${blue * 255} / ${alpha})`;

// Strings among the children become text nodes, so no name or order is ever read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function dot(colour) {
  const element = make("span", "dot");
  element.style.background = css(colour);
  return element;
}

// One indented line of an answer. A rule file's folder shows only on hovering.
function groundsLine(line) {
  const text = line.trim().replace(/\(\/[^"]*\/([^/]+\.rules:\d+)\)/i, "($1)");
  return Object.assign(make("div", line.startsWith("    ") ? "grounds quoted" : "grounds", text), { title: line.trim() });
}

function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const inflate = (base64) =>
  new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate")));
const pageData = () => inflate(byId("data").textContent).json();

// A cleared 2D context that draws in CSS pixels.
function pen(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, context = canvas.getContext("2d");
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  context.textBaseline = "middle";
  return { context, width, height };
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function multiply(a, b) {
  const product = new Array(16);
  for (let column = 0; column < 16; column += 4) {
    for (let row = 0; row < 4; row++) {
      product[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1]
        + a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
    }
  }
  return product;
}

const transform = (m, [x, y, z]) =>
  [0, 1, 2, 3].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row]);

function poseMatrix([x, y, z, roll, pitch, yaw]) {
  const cr = Math.cos(roll), sr = Math.sin(roll), cp = Math.cos(pitch), sp = Math.sin(pitch);
  const cy = Math.cos(yaw), sy = Math.sin(yaw);
  return [
    cy * cp, sy * cp, -sp, 0,
    cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr, 0,
    cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr, 0,
    x, y, z, 1,
  ];
}

function turnAbout(pivot, [x, y, z], angle) {
  const c = Math.cos(angle), s = Math.sin(angle), t = 1 - c;
  const m = [
    t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0,
    t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0,
    t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0,
    0, 0, 0, 1,
  ];
  const moved = transform(m, pivot);
  for (let i = 0; i < 3; i++) m[12 + i] = pivot[i] - moved[i];
  return m;
}
