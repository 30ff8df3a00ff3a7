// The map's canvas: drawing points and names, zooming, dragging, and finding the point under the pointer.

const MARGIN = 76;
const REACH = 12;
const SHIFTS = [0, -20, 20, -34, 34];

export class Plane {
  /** Points and names have `x` and `y`. A point also has `colour`, `faint` and `weight`; a name has `text`. */
  constructor(canvas, points, names, { onPoint, onClick }) {
    Object.assign(this, { canvas, points, names, onPoint, pointed: null, framed: points });
    new ResizeObserver(() => (this.framed ? this.frame(this.framed) : this.draw())).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    let pressed = null;
    canvas.onpointerdown = (event) => {
      pressed = { x: event.clientX, y: event.clientY, centre: this.centre, moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!pressed) return this.point(this.nearest(event));
      const [dx, dy] = [event.clientX - pressed.x, event.clientY - pressed.y];
      pressed.moved ||= Math.hypot(dx, dy) > 4;
      if (pressed.moved) this.move({ x: pressed.centre.x - dx / this.scale.x, y: pressed.centre.y - dy / this.scale.y });
    };
    canvas.onpointerup = (event) => {
      const point = pressed && !pressed.moved && event.button === 0 && this.nearest(event);
      pressed = null;
      if (point) onClick(point);
    };
    canvas.onpointerleave = () => this.point(null);
    canvas.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
  }

  /** Fill the canvas with these points. Distances on such a map are rough, so it may be stretched a little. */
  frame(points) {
    const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const margin = points === this.points ? MARGIN : 2 * MARGIN;
    const x = Math.max(this.canvas.clientWidth - 2 * margin, 50) / Math.max(right - left, 0.1);
    const y = Math.max(this.canvas.clientHeight - 2 * margin, 50) / Math.max(bottom - top, 0.1);
    this.scale = { x: Math.min(x, 1.6 * y), y: Math.min(y, 1.6 * x) };
    this.move({ x: (left + right) / 2, y: (top + bottom) / 2 });
    this.framed = points;
  }

  move(centre) {
    Object.assign(this, { centre, framed: null });
    this.point(null);
    this.draw();
  }

  zoom(event) {
    event.preventDefault();
    const wanted = Math.exp(-Math.max(-100, Math.min(event.deltaY * (event.deltaMode ? 30 : 1), 100)) / 400);
    const factor = Math.max(300, Math.min(this.scale.y * wanted, 40000)) / this.scale.y;
    const dx = (event.offsetX - this.canvas.clientWidth / 2) / this.scale.x;
    const dy = (event.offsetY - this.canvas.clientHeight / 2) / this.scale.y;
    this.scale = { x: this.scale.x * factor, y: this.scale.y * factor };
    this.move({ x: this.centre.x + dx * (1 - 1 / factor), y: this.centre.y + dy * (1 - 1 / factor) });
  }

  locator() {
    const [middle, level] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    return ({ x, y }) => [middle + (x - this.centre.x) * this.scale.x, level + (y - this.centre.y) * this.scale.y];
  }

  nearest({ offsetX, offsetY }) {
    const locate = this.locator();
    let [best, least] = [null, REACH];
    for (const point of this.points) {
      const [x, y] = locate(point);
      const distance = Math.hypot(x - offsetX, y - offsetY) + (point.faint ? REACH / 2 : 0);
      if (distance < least) [best, least] = [point, distance];
    }
    return best;
  }

  point(point) {
    if (point === this.pointed) return;
    this.pointed = point;
    this.canvas.classList.toggle("pointing", point !== null);
    this.onPoint(point, point && this.locator()(point));
    this.draw();
  }

  draw() {
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => this.paint());
  }

  paint() {
    const { canvas } = this;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const locate = this.locator();
    const base = Math.min(6, Math.max(2, Math.sqrt(this.scale.y / this.points.length) * 6));
    const circle = (point, more = 0) => {
      pen.beginPath();
      pen.arc(...locate(point), base * Math.min(3, Math.max(point.weight, 1) ** 0.3) + more, 0, 2 * Math.PI);
    };
    pen.scale(devicePixelRatio, devicePixelRatio);
    // Faint points lie lowest, then those without a colour.
    const layer = (point) => (point.faint ? 0 : point.colour ? 2 : 1);
    for (const point of this.points.toSorted((one, other) => layer(one) - layer(other))) {
      [pen.globalAlpha, pen.fillStyle] = [[0.1, 0.4, 0.8][layer(point)], point.colour ?? "#8b909a"];
      circle(point);
      pen.fill();
    }
    this.write(pen, locate, base);
    if (this.pointed) {
      Object.assign(pen, { globalAlpha: 1, strokeStyle: getComputedStyle(canvas).color, lineWidth: 2 });
      circle(this.pointed, 2);
      pen.stroke();
    }
  }

  /** Each name goes at or near its cluster's middle, where it hides the fewest points and no other name. */
  write(pen, locate, radius) {
    const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(this.canvas.parentElement);
    Object.assign(pen, { font: `600 12px ${fontFamily}`, textAlign: "center", textBaseline: "middle" });
    const [width, places, taken] = [this.canvas.clientWidth, this.points.map(locate), []];
    for (const name of this.names) {
      const half = pen.measureText(name.text).width / 2 + 6;
      const [middle, level] = locate(name);
      if (middle < 0 || middle > width) continue;
      const x = Math.max(half, Math.min(middle, width - half));
      const column = places.filter(([other]) => Math.abs(other - x) < half);
      const hidden = (y) => column.filter(([, other]) => Math.abs(other - y) < 9 + radius).length;
      const isFree = (y) => !taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 20);
      const free = SHIFTS.map((shift) => level + shift).filter(isFree);
      if (!free.length) continue;
      const y = free.reduce((best, other) => (hidden(other) < hidden(best) / 2 ? other : best));
      taken.push({ x, y, half });
      Object.assign(pen, { globalAlpha: 0.8, fillStyle: paper });
      pen.beginPath();
      pen.roundRect(x - half, y - 9, 2 * half, 18, 9);
      pen.fill();
      Object.assign(pen, { globalAlpha: 1, fillStyle: ink });
      pen.fillText(name.text, x, y);
    }
  }
}
