@import io.muster.portal.clusters.ClusterDesk.*
@param io.muster.portal.web.Frame frame
@param Summary cluster
@param String size = ""
!{var to = "/clusters/" + cluster.name(); var actions = cluster.actions(); boolean whole = size.isEmpty();}
@if(cluster.running())@template.parts.action(frame = frame, to = to + "/connect", label = "Connect", style = whole ? "primary" : size)
@elseif(actions.contains(Action.START))@template.parts.action(frame = frame, to = to + "/start", label = "Start", style = whole ? "primary" : size)
@endif
@if(actions.contains(Action.STOP))@template.parts.action(frame = frame, to = to + "/stop", label = "Shut down", style = size, confirm = "Shut down " + cluster.name() + "? Its jobs and nodes end. Its files stay, and it can be started again.")@endif
@if(actions.contains(Action.TERMINATE))@template.parts.action(frame = frame, to = to + "/terminate", label = "Terminate", style = size + " danger", confirm = "Terminate " + cluster.name() + "? Its machines, its job history and all storage that is not marked to be kept are destroyed for good.")@endif
@if(actions.contains(Action.DELETE))@template.parts.action(frame = frame, to = to + "/delete", label = "Delete", style = size + " danger", confirm = "Delete the definition of " + cluster.name() + "?")@endif
