@import io.muster.portal.web.*
@import io.muster.portal.sessions.SessionForm
@param Frame frame
@param SessionForm page
@template.layout(frame = frame, title = page.app().title(), head = @`<link rel="stylesheet" href="${Assets.url("workspace.css")}">`, content = @`
  <header class="heading"><div><nav class="crumbs"><a href="/sessions">Sessions</a></nav><h1>${page.app().title()}</h1><p>${page.app().description()}</p></div></header>
  <form class="card launch" method="post" action="/sessions/new/${page.app().name()}">
    @template.parts.token(frame)
    <input type="hidden" name="once" value="${page.once()}">
    @if(!page.refusal().isEmpty())<div class="notice bad" role="alert">${page.refusal()}</div>@endif
    <div class="fields three">
      @for(var field : SessionForm.RESOURCES)
        <label>${field.label().replaceFirst(" per .*", "")}
          @if(field.option().equals("partition"))
            <select name="partition">
              <option value="">Default</option>
              @for(var name : page.partitions())<option selected="${name.equals(page.value("partition"))}">${name}</option>@endfor
            </select>
          @else
            <input name="${field.option()}" value="${page.value(field.option())}" placeholder="${field.example()}" autocapitalize="none" spellcheck="false">
          @endif
        </label>
      @endfor
      @for(var field : page.app().fields())
        !{var input = SessionForm.input(field);}
        <label class="whole">${field.label()}
          @if(field.choices().isEmpty())
            <input name="${input}" value="${page.value(input)}" autocapitalize="none" spellcheck="false">
          @else
            <select name="${input}">@for(var choice : field.choices())<option value="${choice}" selected="${choice.equals(page.value(input))}">${choice}</option>@endfor</select>
          @endif
          @if(!field.help().isEmpty())<small>${field.help()}</small>@endif
        </label>
      @endfor
    </div>
    <div class="buttons"><button class="primary">Start session</button><a class="button" href="/sessions">Cancel</a></div>
  </form>
`)
