if (!window.treeschoolKeys) {
  window.treeschoolKeys = true;

  // Arrow keys and a clicker press the stepper's buttons. A button's own shortcut takes only one key.
  const BUTTONS = { ArrowRight: "_next", PageDown: "_next", ArrowLeft: "_back", PageUp: "_back" };
  const USES_ARROWS =
    "input:not([type=checkbox]), textarea, canvas, [role=slider], [role=radiogroup], [role=tablist], [role=tree]";
  document.addEventListener("keydown", (event) => {
    const name = BUTTONS[event.key];
    if (!name || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const focused = event.composedPath()[0];
    if (focused.closest("[role=dialog], [role=combobox][aria-expanded=true], textarea, canvas")) return;
    if (event.key.startsWith("Arrow") && focused.closest(USES_ARROWS)) return;
    const buttons = document.querySelectorAll(`[class*=st-key-stepper_] [class*="${name}"] button`);
    const button = [...buttons].find((candidate) => candidate.offsetParent);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  }, true);

  // Streamlit adds a history entry for every change of a setting. Back should leave the chapter instead.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) =>
    new URL(url, location.href).pathname === location.pathname
      ? history.replaceState(state, title, url)
      : push(state, title, url);

  // Dialogs and popovers hang outside the app's element, where light-dark() would always choose light.
  const app = document.querySelector(".stApp");
  const shareTheme = () => (document.body.style.colorScheme = getComputedStyle(app).colorScheme);
  new MutationObserver(shareTheme).observe(app, { attributes: true });
  shareTheme();
}
