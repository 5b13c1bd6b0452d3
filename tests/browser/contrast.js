// The texts whose contrast with their ground is below that of WCAG 2 AA (1.4.3).
() => {
  const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      pixel.fillStyle = colour;
      pixel.fillRect(0, 0, 1, 1);
    }
    const linear = (level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((level) => linear(level / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const failures = new Set();
  for (const element of document.body.querySelectorAll("*:not(script, svg *)")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!hasText || !element.checkVisibility()) continue;
    const grounds = [];
    for (let own = element; own; own = own.parentElement) {
      if (getComputedStyle(own).opacity !== "1") failures.add(`${own.className} is translucent`);
      grounds.unshift(getComputedStyle(own).backgroundColor);
    }
    const { color } = getComputedStyle(element);
    const [ground, ink] = [luminance(["#fff", ...grounds]), luminance([color])];
    const ratio = (Math.max(ground, ink) + 0.05) / (Math.min(ground, ink) + 0.05);
    if (ratio < 4.5) failures.add(`${element.tagName}.${element.className}: ${color} has ${ratio.toFixed(2)}`);
  }
  return [...failures];
};
