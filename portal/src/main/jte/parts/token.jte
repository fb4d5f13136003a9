@param io.muster.portal.web.Frame frame
<input type="hidden" name="token" value="${frame.token()}">