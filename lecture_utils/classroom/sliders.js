// Shows the picture that was drawn in advance for the sliders' places. The last slider runs fastest.
((simulator) => {
  const frames = JSON.parse(simulator.querySelector('[type="application/json"]').textContent);
  const update = () => {
    let frame = 0;
    for (const slider of simulator.querySelectorAll("input")) {
      const texts = JSON.parse(slider.dataset.texts);
      frame = frame * texts.length + slider.valueAsNumber;
      slider.nextElementSibling.textContent = texts[slider.value];
      slider.setAttribute("aria-valuetext", texts[slider.value]);
    }
    simulator.querySelector("img").src = frames[frame];
  };
  simulator.addEventListener("input", update);
  update();
})(document.currentScript.parentElement);
