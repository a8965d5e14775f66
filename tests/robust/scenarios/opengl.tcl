# Scenarios for sharing with OpenGL, on the stand-in of tests/gl/.

set current [string cat [list load $application Application] {
    package require pinion::gl
    app::use 1
    pinion::gl::share
}]
set options [list -constraints {gl pocl} -drivers sharing -cleanup {app::use 0}]

scenario gl-arrays {*}$options -setup [string cat $current {
    on_host {pixel = with_channels(uint8({{{1 2 3 4}}}))}
    set pixel [to_device $pixel]
    set texture [pinion::gl::texture2d]
    set buffer [pinion::gl::buffer]
}] -steps {
    {$texture put $pixel} 1
    {$texture changed; tolist [$texture get]} {{{1 2 3 4}}}
    {$buffer put $pixel} 1
    {app::bytes [$buffer name]} {1 2 3 4}
}

scenario gl-objects {*}$options -setup [string cat $current {
    set context [pinion::context]
    set platform [$context info platform]
    set device [$context info devices]
    set queue [pinion::queue]
    set name [app::allocate 0 0x8058 1 1]
    app::paint $name 65 66 67
}] -steps {
    {opencl::getGLContextInfo $platform current_device} cl-device*
    {opencl::createFromGLRenderbuffer $context w [app::renderbuffer 2 2]} cl-image*
    {set image [opencl::createFromGLTexture $context rw texture_2d $name]} cl-image*
    {dict get [opencl::getGLObjectInfo $image] target} texture_2d
    {$queue enqueueAcquireGLObjects $image} {}
    {$queue enqueueReadImage $image -as array} {{{65 66 67 255}}}
    {$queue enqueueReleaseGLObjects $image} {}
}
