@param io.muster.portal.web.Frame frame
@if(frame.firstRun())
  <div class="notice info heading">
    <div><b>Welcome to Muster.</b> Give the site a name, an administrator, an SSH key and a cloud account.</div>
    <div class="buttons">
      @template.parts.action(frame = frame, to = "/site/later", label = "Not now", style = "small quiet", fields = java.util.Map.of("back", frame.path()))
      <a class="button small primary" href="/site">Set up the site</a>
    </div>
  </div>
@endif
