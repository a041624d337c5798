// What tools/walk.py asks of a page: which controls it has, how long an answer takes, and what looks wrong.
window.walk = {
  isShown: (element) => element.checkVisibility() && !element.closest("[class*=st-key-unseen], header"),

  // Each gets a number, by which it can be found until the next call.
  controls() {
    const kinds = {
      choice: "[role=radiogroup], [role=tablist]",
      list: "[data-testid=stSelectbox] input",
      slider: "[data-testid=stSlider] input",
      number: "[data-testid=stNumberInput] input",
      text: "[data-testid=stTextInput] input, [data-testid=stTextArea] textarea",
      toggle: "[data-testid=stCheckbox] label, [data-testid=stButtonGroup] button[aria-pressed]",
      fold: "details:not([open]) > summary",
      menu: "[data-testid=stPopoverButton]",
      button: "[data-testid=stButton] button",
    };
    document.querySelectorAll("[data-walk]").forEach((element) => delete element.dataset.walk);
    return Object.entries(kinds)
      .flatMap(([kind, selector]) => [...document.querySelectorAll(selector)].map((element) => ({ kind, element })))
      .filter(({ element }) => this.isShown(element) && !element.disabled && !element.querySelector("input:disabled"))
      .map(({ kind, element }, number) => {
        element.dataset.walk = number;
        const words = element.innerText?.split("\n").filter((word) => !/^[a-z_]*$/.test(word.trim())).join(" / ");
        return { kind, number, name: element.ariaLabel && kind !== "choice" ? element.ariaLabel : words };
      });
  },

  // Where a slider's thumb stands in it, and how wide it is.
  thumb(input) {
    const [own, whole] = [input.parentElement.parentElement, input.closest("[data-testid=stSlider]")].map((one) =>
      one.getBoundingClientRect(),
    );
    return [own.x + own.width / 2 - whole.x, own.y + own.height / 2 - whole.y, whole.width];
  },

  isWorking: () => document.querySelector(".stApp").dataset.testScriptState !== "notRunning",

  showsProgress() {
    const bar = getComputedStyle(document.querySelector(".stApp"), "::after");
    const signs = document.querySelectorAll("[data-testid=stSpinner], [data-testid=stProgress]");
    return (bar.content !== "none" && bar.opacity > 0) || [...signs].some(this.isShown);
  },

  // From the next key or press to the first frame after the page's answer, and to the first sign of progress.
  watch() {
    let began, progress, hasWorked;
    const stop = new AbortController();
    for (const kind of ["keydown", "pointerup"]) {
      addEventListener(kind, (event) => (began = event.timeStamp), { capture: true, signal: stop.signal });
    }
    const observer = new MutationObserver(() => (hasWorked ||= began && this.isWorking()));
    observer.observe(document.querySelector(".stApp"), { attributes: true });
    const since = performance.now();
    this.answered = new Promise((resolve) => {
      const look = () => {
        const seconds = (performance.now() - (began ?? since)) / 1000;
        progress ??= this.showsProgress() ? seconds : undefined;
        if (hasWorked ? this.isWorking() && seconds < 90 : seconds < (began ? 1 : 10)) return requestAnimationFrame(look);
        stop.abort();
        observer.disconnect();
        resolve(hasWorked ? [seconds, progress ?? null] : null);
      };
      look();
    });
  },

  refusals: () => [...document.querySelectorAll("[data-testid=stAlertContentError]")].map((alert) => alert.innerText),

  faults() {
    const all = (selector) => [...document.querySelectorAll(selector)].filter(this.isShown);
    const main = document.querySelector("[data-testid=stMain]");
    const isCut = (element) =>
      element.scrollWidth > element.clientWidth + 1 && getComputedStyle(element).textOverflow === "ellipsis";
    return [
      ...all("[data-testid=stException]").map((element) => `exception: ${element.innerText}`),
      ...this.refusals().filter((text) => text.includes("SeqLab") && /went wrong|终端/.test(text)),
      ...all("p, div, span").filter(isCut).map((element) => `cut off: ${element.innerText}`),
      ...(main.innerText.match(/.{0,30}(\bnan\b|\bundefined\b|\*\*|\{\w+[:}]).{0,30}/g) ?? []).map((text) => `odd text: ${text}`),
      ...(main.scrollWidth > main.clientWidth + 1 ? ["the page scrolls sideways"] : []),
    ];
  },
};
