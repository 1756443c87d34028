module shapes
  type, abstract :: shape
    integer :: id = 1
    class(shape), pointer :: next => null()
  contains
    procedure(measure), deferred :: area
    procedure, nopass :: reset
  end type
  type, extends(shape) :: square
    real, allocatable :: sides(:)
    procedure(reset), pointer, nopass :: hook => null()
  contains
    procedure :: area
    final :: drop
  end type
  abstract interface
    real function measure(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
contains
  real function area(self)
    class(square), intent(in) :: self
    area = self%sides(1)**2
  end function
  subroutine reset()
  end subroutine
  subroutine drop(self)
    type(square) :: self
  end subroutine
  function made()
    type(square) :: made
  end function
  subroutine visit(s, all, anything, x)
    class(shape), target :: s
    class(shape), allocatable :: all(:)
    class(*), optional :: anything
    type(square) :: local
    x = s%area() + s%next%area()
    call s%reset()
    s%next => s
    allocate(all(3), source=s)
    local = made()
    local%hook => reset
    call local%hook()
    if (present(anything)) then
      select type (anything)
      type is (integer)
        anything = 1
      class is (square)
        anything%id = 2
      class default
        deallocate(all)
      end select
    end if
  end subroutine
end module
