# For tests that watch the memory of their own process, and for the scripts that they start.

# A size from Linux's account of this process: VmRSS is what is resident, and VmHWM its peak.
proc process_bytes {key} {
    set status [open /proc/self/status]
    regexp "$key:\\s*(\\d+)" [read $status] -> kilobytes
    close $status
    expr {1024 * $kilobytes}
}
