@param io.muster.portal.web.Plot plot
@param boolean dated = false
!{var columns = plot.columns(); var words = plot.words();}
<figure class="card plot">
  <figcaption><h2>${plot.title()}</h2><span class="muted">${plot.caption()}</span></figcaption>
  <div class="scale" aria-hidden="true"><span>${words.apply(plot.top())}</span><span>${words.apply(plot.top() / 2)}</span><span>0</span></div>
  <svg viewBox="0 0 ${columns.size() * 10} 100" preserveAspectRatio="none" role="img" aria-label="${plot.title()}: at most ${words.apply(columns.stream().mapToDouble(column -> column.value()).max().orElse(0))}">
    <path d="M0 0H${columns.size() * 10}M0 50H${columns.size() * 10}M0 100H${columns.size() * 10}"></path>
    @for(int at = 0; at < columns.size(); at++)
      <g transform="matrix(1 0 0 -1 ${at * 10} 100)"><title>${words.apply(columns.get(at).value())}, ${columns.get(at).when()}</title><rect width="10" height="100"></rect><rect x="1" width="8" height="${plot.height(columns.get(at).value())}"></rect></g>
    @endfor
  </svg>
  <div class="times">
    @for(var column : java.util.List.of(columns.getFirst(), columns.get(columns.size() / 2), columns.getLast()))
      @if(dated)<span>${column.when()}</span>@else @template.parts.time(column.start())@endif
    @endfor
  </div>
</figure>
