@import io.muster.portal.jobs.*
@param Graph graph
@param io.muster.core.job.JobId centre
<section class="card">
  <header><h2>Dependencies</h2>@if(graph.partial())<span class="muted">The nearest are shown</span>@endif</header>
  <div class="table graph">
    <svg width="${graph.width() + 4}" height="${graph.height() + 4}" viewBox="-2 -2 ${graph.width() + 4} ${graph.height() + 4}">
      @for(var arrow : graph.arrows())
        <path d="${arrow.curve()}"></path>
      @endfor
      @for(var box : graph.boxes())
        @for(var kind : graph.kindsInto(box))
          <text class="kind" x="${box.x() - 8}" y="${box.y() + 16 + 22 * graph.kindsInto(box).indexOf(kind)}">${kind}</text>
        @endfor
        <a class="${JobWords.tone(box.status())}" href="/jobs/${box.job().number()}" aria-current="${box.job().equals(centre) ? "page" : null}">
          <title>${box.name()}</title>
          <rect x="${box.x()}" y="${box.y()}" width="${Graph.BOX_WIDTH}" height="${Graph.BOX_HEIGHT}" rx="8"></rect>
          <text x="${box.x() + 12}" y="${box.y() + 20}">${box.shortName()}</text>
          <text class="state" x="${box.x() + 12}" y="${box.y() + 37}">${box.job().number()} · ${JobWords.state(box.status())}</text>
        </a>
      @endfor
    </svg>
  </div>
</section>
