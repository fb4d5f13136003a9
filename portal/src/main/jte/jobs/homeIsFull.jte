@param io.muster.portal.web.Frame frame
@param String page
<div class="notice warn" role="alert">Your home folder, <code>${page}</code>, is full. Jobs cannot write there until you <a href="/files">delete some files</a>.</div>
