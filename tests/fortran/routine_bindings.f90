! Routines with bind, nohost and device_type, and routines defined elsewhere.
module bindings
  interface
    subroutine elsewhere(x)
      !$acc routine seq
      real :: x
    end subroutine
  end interface
contains
  subroutine fast_step(x)
    !$acc routine seq nohost
    real :: x
    x = x + 1
  end subroutine

  subroutine step(x)
    !$acc routine seq bind(fast_step)
    real :: x
    x = x + 1
  end subroutine

  subroutine by_string(x)
    !$acc routine seq bind("vendor_step")
    real :: x
    x = x + 2
  end subroutine

  subroutine by_device(x)
    !$acc routine seq device_type(nvidia) bind("cuda_step") device_type(radeon) bind(fast_step)
    real :: x
    x = x + 3
  end subroutine

  subroutine level_by_device(x)
    !$acc routine device_type(nvidia) vector device_type(radeon) worker device_type(host) seq
    real :: x
    x = x + 4
  end subroutine

  subroutine gang_by_device(x)
    !$acc routine device_type(nvidia) gang(dim: 2) device_type(radeon) gang
    real :: x
  end subroutine

  subroutine drive(a)
    real :: a(100)
    integer :: i
    external :: named
    !$acc routine(named) seq
    !$acc parallel loop gang copy(a)
    do i = 1, 100
      call step(a(i))
      call fast_step(a(i))
      call by_string(a(i))
      call by_device(a(i))
      call level_by_device(a(i))
      call elsewhere(a(i))
      call named(a(i))
    end do
  end subroutine
end module
