// The threshold preview, and a question before the model changes.

const slider = document.querySelector(".slider input");
const previews = [...document.querySelectorAll("[data-threshold]")];

function preview() {
  const chosen = previews[slider.valueAsNumber];
  for (const each of previews) each.hidden = each !== chosen;
  document.querySelector("#threshold").textContent = chosen.dataset.threshold;
  slider.setAttribute("aria-valuetext", chosen.dataset.threshold);
}

slider.addEventListener("input", preview);
preview();

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
