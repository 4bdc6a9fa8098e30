// Conveniences only: each page reads the same without them.
"use strict";

for (const button of document.querySelectorAll(".command button")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

function openTarget() {
  const details = document.querySelector(":target")?.closest("details");
  if (details) details.open = true;
}
addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);

// A log ends with its failure.
for (const details of document.querySelectorAll("details.log")) {
  const text = details.querySelector("pre");
  details.addEventListener("toggle", () => (text.scrollTop = text.scrollHeight));
}
